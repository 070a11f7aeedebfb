//! A checkpoint as bytes. docs/long-runs.md describes them.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use super::{Checkpoint, Layer, Record};
use crate::algebra::Polynomial;
use crate::error::{Complaint, Error, Result};
use crate::run::clock::Instant;

const TITLE: &str = "bezzel checkpoint ";
const VERSION: u32 = 1;
/// Tables go through a buffer of so many words.
const WORDS: usize = 1 << 13;

fn trailer(hash: Sha256) -> String {
    format!("\nsha256 {:x}\n", hash.finalize())
}

fn damaged(how: &str) -> Error {
    Complaint::new(format!("the checkpoint is damaged: {how}"))
        .mend("restore it, or remove it to start again")
        .into()
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => damaged("it is cut short"),
        _ => Complaint::new(format!("cannot read the checkpoint: {error}")).into(),
    }
}

impl Checkpoint {
    /// Writes all that is done by now.
    ///
    /// # Errors
    /// The writer's. The checkpoint is due again once it has changed and a period has passed.
    pub fn write(&self, mut writer: impl Write) -> io::Result<()> {
        let record = {
            let mut state = self.state();
            (state.written, state.has_changed, state.has_new_layer) = (Instant::now(), false, false);
            state.record.clone()
        };
        let mut hash = Sha256::new();
        let mut put = |bytes: &[u8]| {
            hash.update(bytes);
            writer.write_all(bytes)
        };
        put(format!("{TITLE}{VERSION}\n{}\n", serde_json::to_string(&record)?).as_bytes())?;
        let tables = record.tasks.values().flat_map(|saved| &saved.layer).flat_map(|layer| &layer.tables);
        for words in tables.flat_map(|table| table.chunks(WORDS)) {
            put(words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().as_flattened())?;
        }
        writer.write_all(trailer(hash).as_bytes())?;
        writer.flush()
    }

    /// Whether the bytes begin as a checkpoint of any format does.
    pub fn is_in(mut reader: impl Read) -> bool {
        let mut start = [0; TITLE.len()];
        reader.read_exact(&mut start).is_ok() && start == TITLE.as_bytes()
    }

    /// # Errors
    /// The bytes are no checkpoint, or are damaged, or have a later format.
    pub fn read(reader: impl Read) -> Result<Self> {
        let (mut reader, mut hash) = (BufReader::new(reader), Sha256::new());
        let mut line = Vec::new();
        reader.by_ref().take(32).read_until(b'\n', &mut line).map_err(unreadable)?;
        let version =
            str::from_utf8(&line).ok().and_then(|line| line.strip_prefix(TITLE)?.strip_suffix('\n'));
        match version.and_then(|version| version.parse::<u32>().ok()) {
            Some(VERSION) => hash.update(&line),
            Some(other) => Err(Complaint::new(format!(
                "the checkpoint has format {other}, and this program reads {VERSION}"
            ))
            .mend("use a later version of Bezzel"))?,
            None if line.is_empty() => Err(damaged("it is empty"))?,
            None => {
                Err(Complaint::new("this is not a checkpoint, or it is damaged").mend("name another file"))?
            }
        }
        line.clear();
        reader.read_until(b'\n', &mut line).map_err(unreadable)?;
        hash.update(&line);
        let mut record: Record = serde_json::from_slice(&line).map_err(|error| {
            damaged(if error.is_eof() { "it is cut short" } else { "its record cannot be read" })
        })?;
        let mut bytes = vec![[0; 8]; WORDS];
        for saved in record.tasks.values_mut().filter(|saved| !saved.tables.is_empty()) {
            let mut tables = Vec::new();
            for &length in &saved.tables {
                // The length is not yet checked, so the table grows only as its bytes come.
                let mut table = Vec::new();
                while table.len() < length {
                    let bytes = &mut bytes[..WORDS.min(length - table.len())];
                    reader.read_exact(bytes.as_flattened_mut()).map_err(unreadable)?;
                    hash.update(bytes.as_flattened());
                    table.extend(bytes.iter().map(|&word| u64::from_le_bytes(word)));
                }
                tables.push(table);
            }
            saved.layer = Some(Layer { tables, lease: OnceLock::new() }.into());
        }
        line.clear();
        reader.take(100).read_to_end(&mut line).map_err(unreadable)?;
        if line != trailer(hash).as_bytes() {
            return Err(damaged("its checksum is wrong"));
        }
        if !record.tasks.values().all(|saved| saved.done.lies_below(saved.split.units)) {
            return Err(damaged("its units are out of order"));
        }
        Ok(Self::of(record))
    }
}

/// A polynomial as a checkpoint stores it.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Terms(#[serde(with = "terms")] pub Polynomial);

/// A polynomial as a list of powers, each with its coefficient in decimal.
pub(super) mod terms {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::algebra::Polynomial;

    pub fn serialize<S: Serializer>(sum: &Polynomial, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(sum.terms().map(|(powers, coefficient)| (powers, coefficient.to_string())))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Polynomial, D::Error> {
        let terms = Vec::<(Vec<u32>, String)>::deserialize(deserializer)?.into_iter();
        terms.map(|(powers, digits)| Ok((powers, digits.parse().map_err(D::Error::custom)?))).collect()
    }
}
