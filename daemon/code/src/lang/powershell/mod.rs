use super::Language;

pub const LANGUAGES: &[Language] = &[];
