//! The class reference: the editor's help as Markdown.

use super::dump::{Class, Kind};

const HEADER: &str = "\
# Class reference

This is the help that the editor shows on F1. `cargo xtask api` writes it from the doc comments in
`rust/godot`, so change those instead of this page. The getters and setters of properties are left
out.

| Class | Extends | What it is |
|---|---|---|
";

const SECTIONS: [(Kind, &str); 4] = [
    (Kind::Property, "Properties"),
    (Kind::Method, "Methods"),
    (Kind::Signal, "Signals"),
    (Kind::Constant, "Constants"),
];
const MEMBER_TAGS: [&str; 6] = ["constant", "enum", "member", "method", "param", "signal"];

pub fn write(classes: &[Class]) -> String {
    let mut page = HEADER.to_owned();
    for Class { name, base, help, .. } in classes {
        let brief = markdown(help.lines().next().unwrap_or_default(), classes).replace('|', r"\|");
        page += &format!("| {} | `{base}` | {brief} |\n", link(name, name));
    }
    for class in classes {
        page += &format!("\n## {}\n\nExtends `{}`.", class.name, class.base);
        if !class.can_instantiate {
            page += " It has no `new()`.";
        }
        page += &format!("\n\n{}\n", markdown(&class.help, classes));
        for (kind, title) in SECTIONS {
            let members = class.members.iter().filter(|member| member.kind == kind);
            for (index, member) in members.enumerate() {
                if index == 0 {
                    page += &format!("\n### {title}\n");
                }
                page += &format!("\n- **`{}`**\n\n", member.signature);
                for line in markdown(&member.help, classes).lines() {
                    page += format!("  {line}").trim_end();
                    page += "\n";
                }
            }
        }
    }
    page
}

fn link(text: &str, class: &str) -> String {
    format!("[`{text}`](#{})", class.to_lowercase())
}

/// Converts the BBCode that gdext makes of doc comments.
fn markdown(help: &str, classes: &[Class]) -> String {
    let prose = |text: &str| text.replace('\n', "\n\n").replace('<', r"\<");
    let (mut result, mut rest) = (String::new(), help);
    while let Some((before, (tag, after))) =
        rest.split_once('[').and_then(|(before, open)| Some((before, open.split_once(']')?)))
    {
        result += &prose(before);
        let name = tag.split([' ', '=']).next().unwrap_or_default();
        let enclosed = after.split_once(&format!("[/{name}]"));
        let converted;
        (converted, rest) = match (name, enclosed) {
            ("code", Some((code, after))) => (format!("`{code}`"), after),
            ("codeblock", Some((code, after))) => {
                let language = tag.split_once("lang=").map_or("", |(_, language)| language);
                (format!("```{language}\n{}\n```", code.trim_matches('\n')), after)
            }
            ("url", Some((text, after))) => {
                (format!("[{text}]({})", tag.strip_prefix("url=").unwrap_or(text)), after)
            }
            _ => (plain_tag(tag, classes), after),
        };
        result += &converted;
    }
    result + &prose(rest)
}

fn plain_tag(tag: &str, classes: &[Class]) -> String {
    let target = match tag.split_once(' ') {
        Some((kind, target)) if MEMBER_TAGS.contains(&kind) => target,
        None if tag.starts_with(char::is_uppercase) => tag,
        _ => {
            return match tag.trim_start_matches('/') {
                "br" => "\n".into(),
                "b" => "**".into(),
                "i" => "*".into(),
                _ => format!(r"\[{tag}\]"),
            };
        }
    };
    match classes.iter().find(|class| target.split('.').next() == Some(&class.name)) {
        Some(class) => link(target, &class.name),
        None => format!("`{target}`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::dump::sample;

    #[test]
    fn bbcode_becomes_markdown() {
        for (bbcode, expected) in [
            ("[param a] of a [Node], [b]now[/b]", "`a` of a `Node`, **now**"),
            ("[Box], [method Box.fill]", "[`Box`](#box), [`Box.fill`](#box)"),
            ("[code][Box, <a>][/code] <b>", r"`[Box, <a>]` \<b>"),
            ("one\ntwo[br][br][0, 1] [", "one\n\ntwo\n\n\\[0, 1\\] ["),
            ("[codeblock lang=gdscript]a[0]\nb[/codeblock]", "```gdscript\na[0]\nb\n```"),
            ("[url=a.md]this[/url]", "[this](a.md)"),
        ] {
            assert_eq!(markdown(bbcode, &sample()), expected);
        }
    }

    #[test]
    fn members_are_shown_by_kind_without_accessors() {
        let page = write(&sample());
        let method =
            "### Methods\n\n- **`func fill(id: int = 1) -> void`**\n\n  Fills `size` cells.\n";
        assert!(page.contains(method), "{page}");
        assert!(!page.contains("get_size") && !page.contains("### Signals"));
    }
}
