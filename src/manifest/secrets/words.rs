//! The names under which manifests carry secrets and what machines boot with.

/// In lower case, without `-` and `_`.
const KEYS: [&str; 18] = [
    "additionaluserdata",
    "certificatekey",
    "cloudconfig",
    "cloudinit",
    "content",
    "customdata",
    "files",
    "hcloudcloudinit",
    "hcloudclusterconfig",
    "ignition",
    "literals",
    "passwd",
    "runcmd",
    "stringdata",
    "userdata",
    "users",
    "writefiles",
    "bootcmd",
];
const ENDINGS: [&str; 6] = ["commands", "token", "password", "privatekey", "apikey", "postinstallscript"];
const LONGEST_NAME: usize = 64;

pub fn is_secret_key(key: &str) -> bool {
    if key.len() > LONGEST_NAME {
        return false;
    }
    let letters = key.chars().filter(|sign| !matches!(sign, '-' | '_')).map(|sign| sign.to_ascii_lowercase());
    let plain: crate::object::Text = letters.collect();
    KEYS.contains(&plain.as_str()) || ENDINGS.iter().any(|ending| plain.ends_with(ending))
}

/// The words of a text, with their offsets.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    text.split_inclusive(is_separator).map(move |piece| {
        next += piece.len();
        (next - piece.len(), piece.trim_end_matches(is_separator))
    })
}

fn is_separator(sign: char) -> bool {
    !(sign.is_ascii_alphanumeric() || matches!(sign, '-' | '_'))
}

/// Where secrets may begin in text whose structure is not known.
pub fn first_sign(text: &str) -> Option<usize> {
    let mut previous = "";
    words(text).filter(|(_, word)| !word.is_empty()).find_map(|(offset, word)| {
        let holds_data = matches!(
            (previous, word),
            ("kind", "Secret" | "SecretList" | "ConfigMap") | ("PRIVATE", "KEY-----")
        );
        previous = word;
        match word {
            _ if holds_data => Some(0),
            "data" | "binaryData" | "last-applied-configuration" => Some(offset + word.len()),
            _ => is_secret_key(word).then_some(offset + word.len()),
        }
    })
}

/// Whether a scalar holds a document, a script or a setting with secrets of its own.
pub fn embeds_secret(scalar: &str) -> bool {
    let is_structured = scalar.trim_ascii().contains(['\n', '=', '{']) || scalar.contains(": ");
    scalar.contains("#cloud-config") || is_structured && first_sign(scalar).is_some()
}
