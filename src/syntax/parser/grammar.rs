//! The pest grammar, and its rules in the user's words.

pub type Pair<'s> = pest::iterators::Pair<'s, Rule>;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/core.pest"]
#[grammar = "../grammar/types.pest"]
#[grammar = "../grammar/attributes.pest"]
#[grammar = "../grammar/affine.pest"]
#[grammar = "../grammar/transform.pest"]
pub struct Grammar;

/// The parts of `pair`, of which its rule has exactly `N` at the front.
pub fn parts<const N: usize>(pair: Pair<'_>) -> [Pair<'_>; N] {
    let mut inner = pair.into_inner();
    std::array::from_fn(|_| inner.next().expect("the grammar gives the rule this many parts"))
}

/// Completes "expected ..." for the rules that pest tried at one place.
pub fn describe(rules: &[Rule]) -> String {
    let mut words: Vec<String> = vec![];
    for word in rules.iter().filter_map(|&rule| describe_rule(rule)) {
        if !words.contains(&word) {
            words.push(word);
        }
    }
    match words.split_last() {
        None => "something else".into(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}

fn describe_rule(rule: Rule) -> Option<String> {
    let words = match rule {
        Rule::want_comma => "`,`",
        Rule::want_colon => "`:`",
        Rule::want_equals => "`=`",
        Rule::want_arrow => "`->`",
        Rule::want_lparen => "`(`",
        Rule::want_rparen => "`)`",
        Rule::want_lbracket => "`[`",
        Rule::want_rbracket => "`]`",
        Rule::want_lbrace => "`{`",
        Rule::want_rbrace => "`}`",
        Rule::want_langle => "`<`",
        Rule::want_rangle => "`>`",
        Rule::want_by => "`x`",
        Rule::dynamic => "`?`",
        Rule::metadata_value => "a string",
        Rule::digits | Rule::natural | Rule::integer | Rule::number => "a number",
        Rule::bare_id | Rule::entry | Rule::metadata_key => "a name",
        Rule::value_name | Rule::value_use | Rule::value_list | Rule::block_argument => {
            "a value such as `%x`"
        }
        Rule::block_name => "a block such as `^bb1`",
        Rule::symbol_name => "a symbol such as `@name`",
        Rule::op_header | Rule::op_name => "an op",
        Rule::ty | Rule::type_list => "a type",
        Rule::attribute | Rule::untyped_attribute => "an attribute",
        Rule::affine_sum | Rule::affine_product | Rule::affine_factor | Rule::affine_constraint => {
            "an affine expression"
        }
        Rule::affine_sign | Rule::affine_operator => "an operator",
        Rule::affine_relation => "`>=`, `<=` or `==`",
        Rule::location | Rule::unranked | Rule::scalable_size | Rule::alias_name => {
            return None;
        }
        _ => return Some(format!("a {rule:?}").replace('_', " ")),
    };
    Some(words.into())
}
