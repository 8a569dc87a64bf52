//! Sequences, handles, parameters and matchers.

use super::*;

pub static NAMED_SEQUENCE: OpDef = OpDef {
    regions: &["body"],
    results: &[],
    traits: Traits::ISOLATED,
    ..row(
        "transform.named_sequence",
        &[],
        &[
            required::<kind::Str>("sym_name"),
            required::<kind::TypeAttr>("function_type"),
            optional::<kind::Str>("sym_visibility"),
            optional::<kind::Any>("arg_attrs"),
            optional::<kind::Any>("res_attrs"),
        ],
        "@function",
    )
};

pub static YIELD: OpDef = terminator("transform.yield");
pub static MATCH_YIELD: OpDef = terminator("transform.match.structured.yield");

const fn terminator(name: &'static str) -> OpDef {
    const OPERANDS: &[Group] = &[many("operands")];
    let format = "$operands attr-dict (`:` type($operands)^)?";
    OpDef { traits: Traits::TERMINATOR, results: &[], ..row(name, OPERANDS, &[], format) }
}

const POSITIONS: &[AttrSpec] =
    &[required::<kind::I64s>("raw_position_list"), flag("is_inverted"), flag("is_all")];

pub static ROWS: &[OpDef] = &[
    with_body(
        row(
            "transform.sequence",
            &[maybe("root"), many("extra_bindings")],
            &[required::<Failures>("failure_propagation_mode")],
            "@sequence_operands (`->` type($results)^)? `failures(` $failure_propagation_mode `)` \
         attr-dict-with-keyword $body",
        ),
        &YIELD,
    ),
    with_body(
        row(
            "transform.foreach",
            &[many("targets")],
            &[flag("with_zip_shortest")],
            "$targets (`with_zip_shortest` $with_zip_shortest^)? `:` type($targets) (`->` \
         type($results)^)? $body attr-dict",
        ),
        &YIELD,
    ),
    with_body(
        OpDef {
            traits: Traits::VARIADIC_REGIONS,
            ..row(
                "transform.alternatives",
                &[maybe("scope")],
                &[],
                "($scope^ `:` type($scope))? (`->` type($results)^)? attr-dict-with-keyword $body",
            )
        },
        &YIELD,
    ),
    with_body(
        OpDef {
            traits: Traits::VARIADIC_REGIONS,
            ..row(
                "transform.tune.alternatives",
                &[maybe("selected_region_param")],
                &[required::<kind::Str>("name"), optional::<kind::Any>("selected_region_attr")],
                "`<` $name `>` @selected_region attr-dict-with-keyword (`:` \
                 type($selected_region_param)^)? (`->` type($results)^)? $body",
            )
        },
        &YIELD,
    ),
    row(
        "transform.tune.knob",
        &[],
        &[
            required::<kind::Str>("name"),
            required::<kind::Any>("options"),
            optional::<kind::Any>("selected"),
        ],
        "`<` $name `>` (`=` $selected^ `from`)? `options =` $options attr-dict `->` type($results)",
    ),
    row(
        "transform.include",
        &[many("operands")],
        &[required::<kind::Any>("target"), required::<Failures>("failure_propagation_mode")],
        "$target `failures(` $failure_propagation_mode `)` `(` $operands `)` attr-dict `:` \
         functional-type(operands, results)",
    ),
    row(
        "transform.collect_matching",
        TARGET,
        &[required::<kind::Any>("matcher")],
        "$matcher `in` $target attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.foreach_match",
        &[one("root"), many("forwarded_inputs")],
        &[
            flag("restrict_root"),
            flag("flatten_results"),
            required::<kind::Any>("matchers"),
            required::<kind::Any>("actions"),
        ],
        "(`restrict_root` $restrict_root^)? (`flatten_results` $flatten_results^)? `in` $root \
         (`,` $forwarded_inputs^)? @match_actions attr-dict `:` functional-type(operands, \
         results)",
    ),
    row(
        "transform.annotate",
        &[one("target"), maybe("param")],
        &[required::<kind::Str>("name")],
        "$target $name attr-dict (`=` $param^)? `:` type($target) (`,` type($param)^)?",
    ),
    row("transform.cast", TARGET, &[], "$target attr-dict `:` type($target) `to` type($results)"),
    row(
        "transform.merge_handles",
        &[many("handles")],
        &[flag("deduplicate")],
        "(`deduplicate` $deduplicate^)? $handles attr-dict `:` @shared_type",
    ),
    row(
        "transform.replicate",
        &[one("pattern"), many("handles")],
        &[],
        "`num(` $pattern `)` $handles attr-dict `:` type($pattern) `,` type($handles, $results)",
    ),
    row(
        "transform.select",
        TARGET,
        &[required::<kind::Str>("op_name")],
        "$op_name `in` $target attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.param.constant",
        &[],
        &[required::<kind::Any>("value")],
        "$value attr-dict `->` type($results)",
    ),
    row("transform.print", &[maybe("target")], &[], "$target attr-dict (`:` type($target)^)?"),
    row(
        "transform.get_consumers_of_result",
        TARGET,
        &[required::<kind::I64>("result_number")],
        "$target `[` $result_number `]` attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.get_producer_of_operand",
        TARGET,
        &[required::<kind::I64>("operand_number")],
        "$target `[` $operand_number `]` attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.get_operand",
        TARGET,
        POSITIONS,
        "$target @positions attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.get_result",
        TARGET,
        POSITIONS,
        "$target @positions attr-dict `:` functional-type(operands, results)",
    ),
    row(
        "transform.get_type",
        TARGET,
        &[flag("elemental")],
        "(`elemental` $elemental^)? $target attr-dict `:` functional-type(operands, results)",
    ),
    unary("transform.get_defining_op"),
    unary("transform.get_parent_op"),
    unary("transform.num_associations"),
    unary("transform.split_handle"),
    in_place("transform.verify"),
    in_place("transform.match.operation_empty"),
    in_place("transform.match.structured.body"),
    row(
        "transform.debug.emit_remark_at",
        TARGET,
        &[required::<kind::Str>("message")],
        "$target `,` $message attr-dict `:` type($target)",
    ),
    row(
        "transform.debug.emit_param_as_remark",
        &[one("param"), maybe("anchor")],
        &[optional::<kind::Str>("message")],
        "$param (`,` $message^)? (`at` $anchor^)? attr-dict `:` type($param) (`,` \
         type($anchor)^)?",
    ),
    row(
        "transform.match.operation_name",
        TARGET,
        &[required::<kind::Any>("op_names")],
        "$target $op_names attr-dict `:` type($target)",
    ),
    row(
        "transform.match.param.cmpi",
        &[one("param"), one("reference")],
        &[required::<Comparison>("predicate")],
        "$predicate $param `,` $reference attr-dict `:` type($param, $reference)",
    ),
    with_body(
        row(
            "transform.match.structured",
            TARGET,
            &[optional::<Failures>("failure_propagation_mode")],
            "(`failures(` $failure_propagation_mode^ `)`)? $target `:` @type_or_signature \
         attr-dict-with-keyword $body",
        ),
        &MATCH_YIELD,
    ),
    row(
        "transform.match.structured.dim",
        TARGET,
        &[required::<kind::I64s>("raw_dim_list"), flag("is_inverted"), flag("is_all")],
        "$target @positions attr-dict `:` @type_or_signature",
    ),
    row(
        "transform.match.structured.init",
        TARGET,
        POSITIONS,
        "$target @positions attr-dict `:` @type_or_signature",
    ),
    row(
        "transform.match.structured.input",
        TARGET,
        POSITIONS,
        "$target @positions attr-dict `:` @type_or_signature",
    ),
    row(
        "transform.match.structured.result",
        TARGET,
        &[required::<kind::I64>("position"), flag("any"), flag("single")],
        "$target `[` $position `]` (`any` $any^)? (`single` $single^)? attr-dict `:` \
         functional-type(operands, results)",
    ),
    unary("transform.match.structured.classify_contraction_dims"),
    unary("transform.match.structured.classify_convolution_dims"),
    unary("transform.match.structured.elemental_bitwidth"),
    unary("transform.match.structured.num_inits"),
    unary("transform.match.structured.num_inputs"),
    unary("transform.match.structured.rank"),
];
