//! The flags of each command, made from the fields of a request, and the request that they state.

use bezzel::{Arity, Command, Field, Mention, Request, Result, Role};
use clap::builder::ValueParser;
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches};

/// The flags for running, which every command takes.
pub const RUNNING: [&str; 4] = ["threads", "memory", "timeout", "verbose"];

pub fn parser(command: Command) -> clap::Command {
    // Deferred, so that only the command which is run builds its flags.
    clap::Command::new(command.name()).about(command.summary()).defer(|parser| {
        let command = parser.get_name().parse().expect("the parser is named after its command");
        let fields = Request::FIELDS
            .iter()
            .filter(|field| field.role != Role::Face && field.commands.contains(&command));
        parser
            .allow_negative_numbers(command != Command::Pieces)
            .args(fields.map(|field| argument(field, command)))
    })
}

/// The library's refusal, which says why, if the flag that the parser does not know belongs to other commands.
pub fn explain(error: &clap::Error, command: Command) -> Result<()> {
    let flag = error.get(ContextKind::InvalidArg).filter(|_| error.kind() == ErrorKind::UnknownArgument);
    let field = flag.and_then(|flag| Field::named(flag.to_string().strip_prefix("--")?).ok());
    field.filter(|field| !field.is_operand).map_or(Ok(()), |field| field.check(command))
}

/// The flag of the field with this name, for a command that puts no request of its own.
pub fn flag(name: &str) -> Arg {
    argument(Field::named(name).expect("the name is a field's"), Command::Count)
}

fn argument(field: &Field, command: Command) -> Arg {
    let choices = field.choices(command);
    let choices = if choices.is_empty() {
        String::new()
    } else {
        format!(" [possible values: {}]", choices.join(", "))
    };
    let argument = Arg::new(field.name).help(field.help(command).to_owned() + &choices);
    let argument = match field.arity() {
        Arity::Switch => argument.action(ArgAction::SetTrue),
        arity => argument
            .action(if arity == Arity::Many { ArgAction::Append } else { ArgAction::Set })
            .value_name(field.placeholder)
            .value_parser(ValueParser::os_string())
            .allow_hyphen_values(field.may_begin_with_dash),
    };
    match field.name {
        "board" => argument.required(true),
        "army" => argument
            .num_args(1..)
            .action(ArgAction::Append)
            .required(![Command::Check, Command::Show].contains(&command)),
        "piece" => argument.num_args(1..).action(ArgAction::Append),
        _ if field.is_operand => argument,
        name => (argument.long(name).short(field.letter).aliases(field.alias)).help_heading(field.heading),
    }
}

/// Sets those of these fields that the command line gives.
pub fn set(request: &mut Request, names: &[&str], matches: &ArgMatches) -> Result<()> {
    for &name in names {
        if matches.value_source(name) != Some(clap::parser::ValueSource::CommandLine) {
            continue;
        }
        let mut texts = matches.get_raw(name).into_iter().flatten();
        match name {
            "army" | "piece" => request.set(name, texts.collect::<Vec<_>>().join(" ".as_ref())),
            _ => texts.try_for_each(|text| request.set(name, text)),
        }?;
    }
    Ok(())
}

pub fn request(command: Command, matches: &ArgMatches) -> Result<Request> {
    let mut request = Request::new(command);
    set(&mut request, &matches.ids().map(|id| id.as_str()).collect::<Vec<_>>(), matches)?;
    request.as_text = !request.json;
    Ok(request)
}

/// An option as the command line spells it, with any value quoted for the shell.
pub fn spell(Mention { field, value, .. }: &Mention) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:,=+".contains(c);
    match (Field::named(field), value) {
        (Ok(own), _) if own.is_operand => format!("the {field}"),
        (_, None) if *field == "output" => "`-o`".into(),
        (_, None) => format!("`--{field}`"),
        (_, Some(value)) if value.chars().all(is_plain) => format!("`--{field} {value}`"),
        (_, Some(value)) => format!("`--{field} '{value}'`"),
    }
}
