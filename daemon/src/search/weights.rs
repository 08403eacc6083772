//! Every weight of the ranking. A hit's score is the sum of its signals, each a weight here times a measure that
//! lies between 0 and 1. docs/ranking.md says what each signal is worth.

use super::query::QueryShape;
use crate::index::Field;
use crate::model::Role;

pub(super) struct Weights {
    /// BM25: how soon repeats of a term stop counting, and how much a long field dilutes them.
    pub saturation: f32,
    pub length_penalty: f32,
    pub file_saturation: f32,
    pub file_length_penalty: f32,
    /// What one occurrence counts for in each field. One in the body counts 1.
    pub in_name: f32,
    pub in_scope: f32,
    pub in_docs: f32,
    /// What a term counts for beside a plain word of the query.
    pub joined_words: f32,
    /// Below 1, so that the first word that a path shares with the query counts most.
    pub path_exponent: f32,

    pub text: f32,
    pub meaning: f32,
    pub file_text: f32,
    pub file_meaning: f32,
    pub file_name: f32,
    pub folder: f32,
    pub definition: f32,
    pub phrase: f32,

    /// Taken off unless the query asks for that kind of file.
    pub test: f32,
    pub example: f32,
    pub docs: f32,
    pub data: f32,
    pub generated: f32,
    pub legacy: f32,
    /// Added or taken off for the paths that `.ctxd.toml` promotes or demotes.
    pub hint: f32,
    /// Taken off, times the square root of the number of better hits in the same file.
    pub repeat: f32,
}

const PROSE: Weights = Weights {
    saturation: 1.3,
    length_penalty: 0.35,
    file_saturation: 1.3,
    file_length_penalty: 0.6,
    in_name: 3.5,
    in_scope: 0.7,
    in_docs: 1.0,
    joined_words: 0.5,
    path_exponent: 0.7,
    text: 0.8,
    meaning: 0.55,
    file_text: 0.85,
    file_meaning: 0.45,
    file_name: 1.0,
    folder: 0.6,
    definition: 0.35,
    phrase: 1.0,
    test: 1.6,
    example: 1.3,
    docs: 1.3,
    data: 1.6,
    generated: 5.0,
    legacy: 0.6,
    hint: 0.8,
    repeat: 0.9,
};

impl Weights {
    pub fn for_shape(shape: QueryShape) -> Weights {
        match shape {
            QueryShape::Prose => PROSE,
            QueryShape::Identifier => Weights { definition: 5.0, ..PROSE },
            QueryShape::Quoted => Weights { phrase: 8.0, ..PROSE },
        }
    }

    pub fn chunk_fields(&self) -> [(Field, f32); 4] {
        [(Field::Name, self.in_name), (Field::Scope, self.in_scope), (Field::Docs, self.in_docs), (Field::Body, 1.0)]
    }

    pub fn demotion(&self, role: Role) -> f32 {
        match role {
            Role::Source => 0.0,
            Role::Test => self.test,
            Role::Example => self.example,
            Role::Docs => self.docs,
            Role::Data => self.data,
            Role::Generated | Role::Minified => self.generated,
        }
    }
}
