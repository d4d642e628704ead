//! Messages for a person, and the words that options take.
//!
//! A message names an option as Python does, between backticks: `` `min_radius` `` or
//! `` `relief="distance"` ``. [`as_flags`] spells those for the shell.

/// The words that an option takes, and what each means.
pub type Words<T> = &'static [(&'static str, T)];

/// Options that are wrong whatever the input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Mistake(pub String);

/// A mistake, unless the rule holds.
pub fn require(holds: bool, rule: &str) -> Result<(), Mistake> {
    if holds { Ok(()) } else { Err(Mistake(rule.to_owned())) }
}

/// Whether a number is finite, and 0 or more.
pub fn is_length(value: f64) -> bool {
    value.is_finite() && value >= 0.0
}

/// The message with each option as a flag of the command.
pub fn as_flags(message: &str) -> String {
    let flag = |option: &str| match option.split_once('=') {
        Some((name, value)) => format!("--{} {}", name.replace('_', "-"), value.trim_matches('"')),
        None => format!("--{}", option.replace('_', "-")),
    };
    let parts = message.split('`').enumerate();
    parts.map(|(index, part)| if index % 2 == 0 { part.to_owned() } else { flag(part) }).collect()
}

/// `1 circle`, `2 circles`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[test]
fn options_become_flags_and_other_words_stay() {
    assert_eq!(
        as_flags(r#"a_b: try `min_radius` or `relief="distance"`, `regions=3`"#),
        "a_b: try --min-radius or --relief distance, --regions 3"
    );
}
