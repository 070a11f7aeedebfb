//! The declaration of the fields against all that follows from it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::{Arity, Command, Event, Field, Listener, Request, Role, Source};
use crate::error::{Error, Result};
use crate::run::Subject;

fn request(data: Json) -> Request {
    serde_json::from_value(data).unwrap()
}

fn sample_value(field: &Field) -> &'static str {
    match field.name {
        "shard" => "2/3",
        "views" => "svg",
        _ if field.arity() == Arity::Switch => "true",
        _ => "7",
    }
}

/// A request with every field set that the command takes.
fn full(command: Command) -> Request {
    let mut request = Request::new(command);
    for field in Request::FIELDS.iter().filter(|field| field.commands.contains(&command)) {
        request.set(field.name, sample_value(field)).unwrap();
    }
    request
}

#[test]
fn every_field_survives_json() {
    for &command in Command::ALL {
        let mut asked = full(command);
        assert_eq!(request(json!(asked)), asked);
        asked.board = Some(Source::Contents { text: "..\n.#\n".into(), name: Some("`a.txt`".into()) });
        assert_eq!(request(json!(asked)), asked);
    }
    let mut names: Vec<_> =
        Request::FIELDS.iter().flat_map(|field| [Some(field.name), field.alias]).flatten().collect();
    names.sort_unstable();
    assert!(names.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_subject_gives_its_request_back_without_files_or_limits() {
    for &command in Command::LONG {
        let asked = full(command);
        let stored = Request::from_subject(&asked.subject(), &asked.presentation()).unwrap();
        assert_eq!((stored.subject(), stored.presentation()), (asked.subject(), asked.presentation()));
        assert!(stored.given_fields().all(|field| matches!(field.role, Role::Subject | Role::Presentation)));
    }
    for flag in ["--output=x.svg", "--checkpoint=x", "--memory=1", "--as-text", "--distinct=no", "--n", "x"] {
        let words = ["count", flag, "--", "2x2", "rooks"].map(String::from).into();
        assert!(Request::from_subject(&Subject { words, ..Subject::default() }, &[]).is_err(), "{flag}");
    }
}

/// A checkpoint is known by these words, and a folder of Slurm's shards is named after them.
#[test]
fn a_subject_keeps_the_order_and_the_spelling_of_release_0_1() {
    let asked = request(json!({
        "command": "count", "board": {"text": "..\n"}, "army": "2  rooks", "verify": true, "rule": "Peace,cover",
        "n": "01..2,3", "checkered": true, "engine": "SWEEP", "per-region": "01", "threads": 2, "json": true, "given": ["Ra1", "Rb1"],
    }));
    let words = "count|--chequered|--engine=SWEEP|--given=Ra1|--given=Rb1|--n=01..2,3|--per-region=01|--rule=Peace|--rule=cover\
                 |--verify|--|-|2  rooks";
    assert_eq!(asked.subject().words.join("|"), words);
    assert_eq!(asked.subject().texts["board"], "..\n");
    assert_eq!(asked.presentation(), ["--json"]);
}

#[test]
fn json_that_does_not_suit_a_field_is_refused() {
    let faults = [
        ("distinct", json!("yes")),
        ("army", json!(true)),
        ("limit", json!(-1)),
        ("given", json!([1])),
        ("views", json!(["latx"])),
    ];
    for (name, value) in faults {
        let refusal = Request::from_fields(Command::List, [(name.to_owned(), value)].into_iter().collect());
        assert_eq!(refusal.unwrap_err().complaint().field, Some(name));
    }
    assert_eq!(Field::named("treads").unwrap_err().complaint().mend.unwrap(), "did you mean `threads`?");
    assert!(serde_json::from_value::<Request>(json!({"command": "serve"})).is_err());
}

#[test]
fn a_refusal_names_its_field_and_its_span() {
    for (name, text, fault) in [
        ("board", "8x8)", ")"),
        ("army", "8 quens", "quens"),
        ("given", "Qz9", "Qz9"),
        ("targets", "z9", "z9"),
        ("close", "row = foo", "foo"),
        ("rule", "cover,war", "war"),
        ("group", "spins", "spins"),
        ("engine", "steam", "steam"),
        ("n", "5..2", "5..2"),
    ] {
        let mut data =
            json!({"command": "count", "board": "3x3", "army": "queens", "rule": "cover", "distinct": true});
        data[name] = text.into();
        let complaint = request(data).answers().unwrap_err().complaint();
        let excerpt = complaint.excerpt.unwrap();
        assert_eq!((complaint.field, &excerpt.text[excerpt.span]), (Some(name), fault));
    }
}

#[test]
fn every_command_takes_the_fields_for_running_and_refuses_the_fields_of_others() {
    for &command in Command::ALL {
        let mut asked = match command {
            Command::Types => request(json!({"command": "types", "piece": "rook", "riders": 2})),
            Command::Pieces => Request::new(command),
            Command::Rooks => request(json!({"command": "rooks", "board": "2x2"})),
            Command::Formula => request(json!({"command": "formula", "board": "1xn", "army": "kings"})),
            Command::Max | Command::Min => {
                request(json!({"command": command.name(), "board": "2x2", "army": "kings"}))
            }
            _ => request(json!({"command": command.name(), "board": "K./..", "army": "1 king"})),
        };
        for (name, text) in [("threads", "1"), ("memory", "50M"), ("timeout", "1h"), ("verbose", "")] {
            asked.set(name, text).unwrap();
        }
        let answers = asked.answers().unwrap();
        assert!(answers[0].json().unwrap().starts_with('{'), "{command}");
        for field in Request::FIELDS.iter().filter(|field| !field.commands.contains(&command)) {
            let mut wrong = asked.clone();
            wrong.set(field.name, sample_value(field)).unwrap();
            assert_eq!(wrong.answers().unwrap_err().complaint().field, Some(field.name));
        }
    }
    let mut asked = Request::new(Command::Pieces);
    asked.threads = Some(0);
    assert_eq!(asked.answers().unwrap_err().complaint().field, Some("threads"));
}

#[test]
fn without_the_files_module_no_file_is_named() {
    for name in ["output", "proof", "checkpoint"] {
        let asked = request(json!({"command": "max", "board": "2x2", "army": "kings", name: "x.svg"}));
        assert_eq!(asked.answers().unwrap_err().complaint().field, Some(name));
    }
}

#[test]
fn a_reply_in_json_ends_with_done_or_an_error() {
    let reply = |data| {
        let (asked, lines) = (request(data), Arc::new(Mutex::new(Vec::<Json>::new())));
        let heard = Arc::clone(&lines);
        asked.reply_in_json(&asked.budget(), move |line| {
            heard
                .lock()
                .unwrap()
                .extend(line.parse().ok().filter(|line: &Json| line.get("progress").is_none()));
            true
        });
        lines.lock().unwrap().clone()
    };
    let lines = reply(json!({"command": "list", "board": "1x1", "army": "1 rook", "views": ["squares"]}));
    assert_eq!(
        (&lines[0]["views"], &lines[1..]),
        (&json!([{"squares": "Ra1"}]), &[json!({"done": true})][..])
    );
    let error = &reply(json!({"command": "count", "board": "nxn", "army": "rooks"}))[0]["error"];
    assert_eq!(
        (&error["sort"], &error["field"], &error["span"]),
        (&json!("input"), &json!("n"), &json!([0, 1]))
    );
    assert_eq!(error["parts"]["mend"][1], json!({"field": "n", "value": "8"}));
}

#[test]
fn progress_comes_from_within_the_work_and_can_cancel_it() {
    struct Impatient;
    impl Listener for Impatient {
        fn hear(&self, event: Event) -> Result<()> {
            if matches!(event, Event::Progress { .. }) { Err(Error::Interrupted) } else { Ok(()) }
        }

        fn progress_period(&self) -> Option<Duration> {
            Some(Duration::ZERO)
        }
    }
    let asked = request(json!({"command": "count", "board": "24x24", "army": "24 queens"}));
    assert_eq!(asked.run(&asked.budget(), Arc::new(Impatient)), Err(Error::Interrupted));
}
