//! The server, as any HTTP client meets it. The page has its own tests, in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::{bezzel, run};

struct Server {
    child: Child,
    host: String,
    folder: tempfile::TempDir,
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

impl Server {
    fn start(flags: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut child = bezzel(&format!("serve --port 0 {flags}")).current_dir(&folder).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        assert!(line.starts_with("http://127.0.0.1:"), "{line}");
        Self { child, host: line["http://".len()..].trim().into(), folder }
    }

    /// HTTP/1.0, so that the reply comes in no chunks.
    fn send(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let request = format!("{line} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len());
        // A refusal may come before all is sent.
        let _ = stream.write_all(request.as_bytes());
        stream
    }

    fn post(&self, command: &str, body: &Value) -> TcpStream {
        let headers = format!("Host: {}\r\nContent-Type: application/json\r\n", self.host);
        self.send(&format!("POST /api/{command}"), &headers, &body.to_string())
    }

    /// The events other than progress.
    fn ask(&self, command: &str, body: Value) -> Vec<Value> {
        let (_, body) = reply(self.post(command, &body));
        let events = body.lines().map(|line| line.parse::<Value>().unwrap());
        events.filter(|event| event.get("progress").is_none()).collect()
    }

    fn refusal(&self, command: &str, body: Value) -> Value {
        self.ask(command, body).pop().unwrap()["error"].take()
    }
}

fn reply(mut stream: TcpStream) -> (u16, String) {
    let mut text = String::new();
    let _ = stream.read_to_string(&mut text);
    (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.into())
}

#[test]
fn an_answer_is_the_commands_json() {
    let server = Server::start("");
    let events = server.ask("poly", json!({"board": "2x3", "army": "rooks bishops"}));
    let printed: Value = run("poly 2x3 rooks bishops --json").stdout.parse().unwrap();
    assert_eq!((&events[0]["answer"], &events[1..]), (&printed, &[json!({"done": true})][..]));

    let shown =
        server.ask("show", json!({"board": ".@./...", "given": "Ra2", "army": "rooks", "views": ["chart"]}));
    let cells = &shown[0]["views"][0]["chart"]["cells"];
    assert_eq!((&cells[0]["attacks"], &cells[1]["mark"]), (&json!(["a1"]), &json!("@")));
}

#[test]
fn coverage_comes_with_its_diagram() {
    let question =
        json!({"board": "4x4", "army": "1 queen", "clue": "a1: ..1", "no-count": true, "views": ["chart"]});
    let events = Server::start("").ask("coverage", question);
    let line = events.iter().find(|line| line.get("answer").is_some()).unwrap();
    let chart = &line["views"][1]["chart"];
    assert_eq!(line["answer"]["optimum"], 11);
    assert_eq!((&chart["kinds"][0]["number"], &chart["cells"][12]["clue"]), (&json!("1"), &json!("..1")));
}

#[test]
fn every_file_of_the_page_is_served_and_no_other() {
    let server = Server::start("");
    let get = |name: &str| reply(server.send(&format!("GET /{name}"), "Host: localhost\r\n", ""));
    for file in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/page")).unwrap().map(Result::unwrap)
    {
        let text = std::fs::read_to_string(file.path()).unwrap();
        assert_eq!(get(file.file_name().to_str().unwrap()), (200, text));
    }
    assert!(get("figures.svg").1.contains("whiteQ"));
    assert_eq!(get("../package.json").0, 404);
}

#[test]
fn other_sites_are_refused() {
    let server = Server::start("");
    let own = format!("Host: {}\r\n", server.host);
    let status = |headers: &str| reply(server.send("GET /", headers, "")).0;
    assert_eq!(status(&format!("{own}Origin: http://{}\r\n", server.host)), 200);
    for headers in ["", "Host: example.invalid\r\n", "Host: localhost.example.invalid:80\r\n"] {
        assert_eq!(status(headers), 403, "{headers}");
    }
    for origin in ["null", "http://example.invalid", "http://127.0.0.1:1"] {
        assert_eq!(status(&format!("{own}Origin: {origin}\r\n")), 403, "{origin}");
    }
    assert_eq!(
        reply(server.send("POST /api/count", &format!("{own}Content-Type: text/plain\r\n"), "{}")).0,
        415
    );
}

#[test]
fn no_text_is_a_path_or_a_flag() {
    let server = Server::start("");
    std::fs::write(server.folder.path().join("board.txt"), "..\n..\n").unwrap();
    std::fs::write(server.folder.path().join("grid.txt"), "AA\nBB\n").unwrap();
    for board in ["board.txt", "file:board.txt", "-", "--help"] {
        assert_eq!(
            server.refusal("count", json!({"board": board, "army": "rooks"}))["field"],
            "board",
            "{board}"
        );
    }
    let regions = json!({"board": "2x2", "army": "rooks", "regions": "file:grid.txt"});
    assert_eq!(server.refusal("count", regions)["field"], "regions");
    for field in ["output", "checkpoint", "proof", "memory"] {
        assert_eq!(
            reply(server.post("max", &json!({"board": "2x2", "army": "rooks", field: "x.svg"}))).0,
            400
        );
    }
    assert_eq!(reply(server.post("serve", &json!({}))).0, 400);
}

#[test]
fn a_field_that_would_do_nothing_is_refused() {
    let server = Server::start("");
    for (field, text) in [("views", "latx"), ("format", "fen"), ("depth", "2")] {
        let body = json!({"command": "list", "board": "2x2", "army": "rooks", field: text});
        assert_eq!(server.refusal("list", body)["field"], field);
    }
}

#[test]
fn a_refusal_names_its_field() {
    let server = Server::start("");
    let faults =
        [("army", "8 quens"), ("given", "Qz9"), ("close", "row ="), ("rule", "war"), ("targets", "z9")];
    for (field, text) in faults {
        let mut body = json!({"board": "8x8", "army": "queens"});
        body[field] = text.into();
        assert_eq!(server.refusal("count", body)["field"], field);
    }
}

#[test]
fn requests_are_limited_in_size_time_and_memory() {
    let server = Server::start("--timeout 0.2");
    assert_eq!(reply(server.post("count", &json!({"board": ".".repeat(257 << 10)}))).0, 413);
    let cause = |server: &Server| {
        server.refusal("count", json!({"board": "24x24", "army": "knights"}))["cause"].to_string()
    };
    assert!(cause(&server).contains("out of time"));
    assert!(cause(&Server::start("--memory 1K")).contains("out of memory"));
}

#[test]
fn a_closed_connection_frees_its_place() {
    let server = Server::start("--jobs 1");
    // This search needs little memory, so nothing but the reader ends it.
    let mut long = server.post("count", &json!({"board": "24x24", "army": "16 queens"}));
    long.read_exact(&mut [0; 12]).unwrap();
    let short = json!({"board": "4x4", "army": "4 queens"});
    assert_eq!(reply(server.post("count", &short)).0, 503);
    drop(long);
    assert_eq!(server.ask("count", short)[0]["answer"]["count"], "2");
}
