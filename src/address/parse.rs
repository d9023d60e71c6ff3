//! Address syntax as Go's `net` package reads it, with the likely cause of each refusal.

use std::net::IpAddr;

use ipnet::IpNet;

use super::Family;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub cause: &'static str,
    /// What was meant, if there is only one reading.
    pub correction: Option<String>,
}

impl std::fmt::Display for SyntaxError {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.cause)
    }
}

/// Host bits are kept. ipnet's own parser is not used because it lets leading zeros through.
pub fn parse_cidr(text: &str) -> Result<IpNet, SyntaxError> {
    strict_cidr(text).map_err(|cause| diagnose(text, cause, |tidy| strict_cidr(tidy).is_ok()))
}

pub fn parse_ip(text: &str) -> Result<IpAddr, SyntaxError> {
    strict_ip(text).map_err(|cause| diagnose(text, cause, |tidy| strict_ip(tidy).is_ok()))
}

fn strict_cidr(text: &str) -> Result<IpNet, &'static str> {
    if text.contains(',') {
        return Err("it holds a comma, and each range must stand alone");
    }
    let Some((address, prefix)) = text.split_once('/') else {
        return Err(if strict_ip(text).is_ok() {
            "it has no prefix length"
        } else {
            "it is not ADDRESS/LENGTH"
        });
    };
    let address = strict_ip(address)?;
    if prefix.is_empty() || !prefix.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("the prefix length is not a whole number");
    }
    let too_long =
        Family::of(address).pick("an IPv4 prefix is at most /32", "an IPv6 prefix is at most /128");
    prefix.parse().ok().and_then(|prefix| IpNet::new(address, prefix).ok()).ok_or(too_long)
}

fn strict_ip(text: &str) -> Result<IpAddr, &'static str> {
    text.parse().map_err(|_| {
        let octets = || text.split('.');
        if text.contains('/') {
            "it has a prefix length"
        } else if text.contains(':') {
            "the IPv6 address is malformed"
        } else if !text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
            "an address is made of numbers"
        } else if octets().count() != 4 || octets().any(str::is_empty) {
            "an IPv4 address has four numbers with a dot between each"
        } else if octets().any(|octet| octet.len() > 1 && octet.starts_with('0')) {
            "a number has a leading zero"
        } else {
            "a number is above 255"
        }
    })
}

fn diagnose(text: &str, cause: &'static str, parses: impl Fn(&str) -> bool) -> SyntaxError {
    let is_blank =
        |letter: char| letter.is_whitespace() || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{feff}');
    let is_quote = |letter: char| matches!(letter, '“' | '”' | '‘' | '’' | '"' | '\'');
    let cause = if text.contains(is_blank) && !text.contains(',') {
        "it holds a space or an invisible character"
    } else if text.contains(is_quote) {
        "it holds quotation marks, which YAML reads as part of the value"
    } else {
        cause
    };
    let bare = text.replace(|letter| is_blank(letter) || is_quote(letter), "");
    let tidy = bare.replace("./", "/").replace("..", ".").trim_matches(['.', ',']).to_owned();
    SyntaxError { cause, correction: parses(&tidy).then_some(tidy) }
}
