//! `verbs` and `completions`.

use clap::{Args, CommandFactory, ValueEnum};
use lanecraft::manual;

use super::{Cli, Outcome, io};

/// List the verbs, or explain one with its example
#[derive(Args)]
pub struct Verbs {
    /// A verb, function or property
    name: Option<String>,
    /// Print a whole reference
    #[arg(long, value_enum, conflicts_with = "name")]
    format: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The verbs, with the IR before and after each
    Markdown,
    /// The other functions and the properties, in Markdown
    Members,
    /// A definitions file (.d.rhai) for editors
    Rhai,
    /// The methods of the Python package's handles
    Python,
}

impl Verbs {
    pub fn run(self) -> Outcome {
        let text = match (self.name, self.format) {
            (Some(name), _) => manual::help(&name)?,
            (_, Some(Format::Markdown)) => manual::verb_reference()?,
            (_, Some(Format::Members)) => manual::member_reference(),
            (_, Some(Format::Rhai)) => manual::definitions(),
            (_, Some(Format::Python)) => manual::python_members(),
            (None, None) => manual::overview(),
        };
        io::say(text.trim_end())
    }
}

/// Print a shell's completion script
#[derive(Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        let offer_names = |name: clap::Arg| name.value_parser(manual::names());
        let mut command =
            Cli::command().mut_subcommand("verbs", |verbs| verbs.mut_arg("name", offer_names));
        let mut script = vec![];
        clap_complete::generate(self.shell, &mut command, "lanecraft", &mut script);
        io::write_bytes(None, &script)
    }
}
