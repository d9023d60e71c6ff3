//! Recognises the template languages that hide in files named `.yaml`.

use super::lines::{BREAKS, Line, after, structural_lines};
use crate::finding::Gap;

/// An opening with no close within this many bytes is taken as plain text.
const LONGEST_EXPRESSION: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Go,
    Jinja,
    Ytt,
    Terraform,
    EmbeddedRuby,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::Go => "a Helm or Go template",
            Self::Jinja => "a Jinja template",
            Self::Ytt => "a ytt template",
            Self::Terraform => "a Terraform template",
            Self::EmbeddedRuby => "an ERB template",
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Go => Gap::UnrenderedTemplate.help(),
            Self::Ytt => "Pipe the rendered text in: `ytt -f FOLDER | netfit check -`.",
            _ => "Render it, and pipe the result to `netfit check -`.",
        }
    }
}

/// ytt writes its code in comments, so its templates parse as YAML with the values missing.
pub fn is_ytt(text: &str) -> bool {
    let is_code = |line: Line| {
        let code = line.content.strip_prefix("#@").or_else(|| {
            let (head, code) = line.content.split_once(" #@")?;
            head.trim_ascii_end().ends_with([':', '-']).then_some(code).filter(|_| !head.starts_with('#'))
        });
        code.is_some_and(|code| {
            [" ", "data/", "overlay/", "yaml/", "if"].iter().any(|it| code.starts_with(it))
        })
    };
    memchr::memmem::find(text.as_bytes(), b"#@").is_some() && structural_lines(text).any(is_code)
}

/// The language of a line that holds a statement, which may add, repeat or remove lines.
pub fn statement(line: &str) -> Option<Language> {
    match line.as_bytes() {
        [b'{', b'%' | b'#', ..] => Some(Language::Jinja),
        [b'%', b'{', ..] => Some(Language::Terraform),
        [b'<', b'%', ..] => Some(Language::EmbeddedRuby),
        [b'{', b'{', ..] => {
            let is_key = action_length(line).is_some_and(|length| after(line, length).contains(':'));
            let word = line.trim_start_matches(['{', '-', ' ']).split([' ', '}', '-']).next();
            (!is_key || matches!(word, Some("if" | "else" | "end" | "range" | "with")))
                .then_some(Language::Go)
        }
        _ => None,
    }
}

/// The language of the first statement in a document.
pub fn statements(text: &str) -> Option<Language> {
    let mut languages = structural_lines(text).filter_map(|line| statement(line.content));
    let first = languages.next()?;
    Some(languages.find(|other| *other != Language::Go).unwrap_or(first))
}

/// The language that may be to blame for a syntax error on `line` of a document.
pub fn blamed(text: &str, line: &str) -> Option<Language> {
    let openings = [("{%", Language::Jinja), ("%{", Language::Terraform), ("<%", Language::EmbeddedRuby)];
    let on_line = openings.into_iter().find(|(opening, _)| line.contains(opening));
    on_line.map(|(_, language)| language).or(is_helm(text).then_some(Language::Go))
}

pub fn is_helm(text: &str) -> bool {
    text.contains("{{")
        && [".Values", ".Release.", ".Chart.", "include \"", "{{`", "{{ `", "{{ \"{{"]
            .iter()
            .any(|sign| text.contains(sign))
}

/// The length of the `{{ … }}` that `text` starts with.
pub fn action_length(text: &str) -> Option<usize> {
    let nearby = text.as_bytes().get(..LONGEST_EXPRESSION).unwrap_or(text.as_bytes());
    nearby.windows(2).position(|pair| pair == b"}}").map(|at| at + 2)
}

/// The length of `text` up to the brace that closes its first one, on one line.
pub fn braces_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, byte) in text.bytes().take(LONGEST_EXPRESSION).enumerate() {
        match byte {
            b'{' => depth += 1,
            b'}' if depth <= 1 => return Some(at + 1),
            b'}' => depth -= 1,
            b'\n' | b'\r' => break,
            _ => {}
        }
    }
    None
}

/// Why a scalar is not the value that will be applied, if its own text shows that.
pub fn gap_in(scalar: &str) -> Option<Gap> {
    if scalar.starts_with("ENC[") && scalar.trim_ascii_end().ends_with(']') {
        return Some(Gap::EncryptedValue);
    }
    if !scalar.bytes().any(|byte| matches!(byte, b'{' | b'$' | b'<')) {
        return None;
    }
    let has_expression =
        ["{{", "{% ", "{%-", "%{ ", "%{~", "<%=", "<path:"].iter().any(|it| scalar.contains(it));
    // `$NAME` is for GNU envsubst and `$(NAME)` for kustomize, but in a script both are the shell's.
    let names_variable =
        |rest: &str| rest.trim_start_matches('(').starts_with(|first: char| first.is_ascii_uppercase());
    let has_variable = !scalar.contains(BREAKS) && scalar.split('$').skip(1).any(names_variable);
    if has_expression || has_variable {
        return Some(Gap::UnrenderedTemplate);
    }
    scalar.contains("${").then_some(Gap::UnresolvedVariable)
}
