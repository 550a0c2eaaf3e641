//! Minecraft's Named Binary Tags, read in place. A tree would take many times the file's memory.

use std::borrow::Cow;

use glam::IVec3;

use super::cursor::Cursor;
use super::limits::{MAX_DEPTH, MAX_STATES, MAX_TAGS};
use super::{Result, SchematicError};

const END: u8 = 0;
const BYTE: u8 = 1;
const SHORT: u8 = 2;
const INT: u8 = 3;
const LONG: u8 = 4;
const FLOAT: u8 = 5;
const DOUBLE: u8 = 6;
const BYTE_ARRAY: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
pub(super) const COMPOUND: u8 = 10;
const INT_ARRAY: u8 = 11;
const LONG_ARRAY: u8 = 12;

/// A value whose payload is known to be whole. A list's items have the list's name.
#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    name: &'a [u8],
    kind: u8,
    payload: &'a [u8],
}

/// Its fields, in the file's order.
pub(super) struct Compound<'a>(Vec<Tag<'a>>);

pub(super) fn root(bytes: &[u8]) -> Result<Compound<'_>> {
    let mut cursor = Cursor(bytes);
    if cursor.byte()? != COMPOUND {
        return Err(SchematicError::Foreign);
    }
    cursor.text()?;
    Compound::read(cursor)
}

fn count(cursor: &mut Cursor) -> Result<usize> {
    let count = i32::from_be_bytes(cursor.array()?);
    count.try_into().map_err(|_| SchematicError::Damaged("a length is negative"))
}

/// Moves past the payload of one tag.
fn skip(cursor: &mut Cursor, kind: u8, depth: usize, tags_seen: &mut usize) -> Result<()> {
    *tags_seen += 1;
    if depth > MAX_DEPTH {
        return Err(SchematicError::TooDeep);
    } else if *tags_seen > MAX_TAGS {
        return Err(SchematicError::TooManyTags);
    }
    let length = match kind {
        BYTE => 1,
        SHORT => 2,
        INT | FLOAT => 4,
        LONG | DOUBLE => 8,
        STRING => cursor.u16_be()?.into(),
        BYTE_ARRAY => count(cursor)?,
        INT_ARRAY => count(cursor)?.saturating_mul(4),
        LONG_ARRAY => count(cursor)?.saturating_mul(8),
        LIST => {
            let kind = cursor.byte()?;
            return (0..count(cursor)?).try_for_each(|_| skip(cursor, kind, depth + 1, tags_seen));
        }
        COMPOUND => loop {
            let kind = cursor.byte()?;
            if kind == END {
                return Ok(());
            }
            cursor.text()?;
            skip(cursor, kind, depth + 1, tags_seen)?;
        },
        _ => return Err(SchematicError::Damaged("a tag has an unknown type")),
    };
    cursor.take(length).map(drop)
}

impl<'a> Compound<'a> {
    fn read(mut cursor: Cursor<'a>) -> Result<Self> {
        let (mut fields, mut tags_seen) = (Vec::new(), 0);
        while fields.len() <= MAX_STATES {
            let kind = cursor.byte()?;
            if kind == END {
                return Ok(Self(fields));
            }
            fields.push(Tag::read(cursor.text()?, kind, &mut cursor, &mut tags_seen)?);
        }
        Err(SchematicError::TooManyTags)
    }

    pub fn fields(&self) -> &[Tag<'a>] {
        &self.0
    }

    pub fn find(&self, name: &str) -> Option<Tag<'a>> {
        self.0.iter().find(|tag| tag.name == name.as_bytes()).copied()
    }

    pub fn get(&self, name: &str) -> Result<Tag<'a>> {
        self.find(name).ok_or_else(|| SchematicError::BadTag(name.into()))
    }

    /// The integers of three fields, as x, y and z.
    pub fn vector(&self, [x, y, z]: [&str; 3]) -> Result<IVec3> {
        Ok(IVec3::new(self.get(x)?.integer()?, self.get(y)?.integer()?, self.get(z)?.integer()?))
    }
}

impl<'a> Tag<'a> {
    fn read(name: &'a [u8], kind: u8, cursor: &mut Cursor<'a>, seen: &mut usize) -> Result<Self> {
        let start = cursor.0;
        skip(cursor, kind, 1, seen)?;
        Ok(Self { name, kind, payload: &start[..start.len() - cursor.0.len()] })
    }

    #[cold]
    fn wrong_type(self) -> SchematicError {
        SchematicError::BadTag(self.name[..self.name.len().min(64)].escape_ascii().to_string())
    }

    fn payload_of(self, kind: u8) -> Result<Cursor<'a>> {
        if self.kind == kind { Ok(Cursor(self.payload)) } else { Err(self.wrong_type()) }
    }

    pub fn name(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.name)
    }

    /// Bytes and shorts count as unsigned, as sizes and ids are.
    pub fn integer(self) -> Result<i32> {
        match self.kind {
            BYTE | SHORT | INT => {
                Ok(self.payload.iter().fold(0, |all, &b| all << 8 | i32::from(b)))
            }
            _ => Err(self.wrong_type()),
        }
    }

    pub fn text(self) -> Result<Cow<'a, str>> {
        self.payload_of(STRING)?.text().map(String::from_utf8_lossy)
    }

    pub fn bytes(self) -> Result<&'a [u8]> {
        Ok(&self.payload_of(BYTE_ARRAY)?.0[4..])
    }

    pub fn longs(self) -> Result<&'a [[u8; 8]]> {
        Ok(self.payload_of(LONG_ARRAY)?.0[4..].as_chunks().0)
    }

    pub fn compound(self) -> Result<Compound<'a>> {
        Compound::read(self.payload_of(COMPOUND)?)
    }

    pub fn items(self) -> Result<impl Iterator<Item = Result<Self>>> {
        let mut cursor = self.payload_of(LIST)?;
        let kind = cursor.byte()?;
        Ok((0..count(&mut cursor)?).map(move |_| Self::read(self.name, kind, &mut cursor, &mut 0)))
    }

    /// A list or an array of three integers.
    pub fn vector(self) -> Result<IVec3> {
        match (self.kind, self.payload) {
            (LIST, [INT, 0, 0, 0, 3, values @ ..]) | (INT_ARRAY, [0, 0, 0, 3, values @ ..]) => {
                Ok([0, 1, 2].map(|axis| i32::from_be_bytes(values.as_chunks().0[axis])).into())
            }
            _ => Err(self.wrong_type()),
        }
    }
}
