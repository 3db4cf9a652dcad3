//! Reads declarations and their doc comments from the syntax tree of a skeleton.

use std::ops::Range;

use tree_sitter::Node;

use super::lexer::{self, Token, TokenKind};
use super::skeleton::Skeleton;
use super::{Declaration, JavaFile, Kind, Parameter, Visibility, erase};
use crate::text;

const IGNORE_MARKER: &str = "docmend:ignore";

#[derive(Default)]
pub struct Outline {
    pub package: String,
    pub imports: Vec<String>,
    pub declarations: Vec<Declaration>,
}

impl Outline {
    /// Walks with a stack of its own, so that deep input cannot exhaust the thread's.
    pub fn read(file: &JavaFile, docs: &[Token], skeleton: &Skeleton, root: Node) -> Self {
        let reader = Reader { file, skeleton };
        let mut outline = Self::default();
        outline.declarations.extend(reader.implicit_class(root));
        let mut pending = vec![(root, outline.declarations.first().map(|_| 0), "")];
        while let Some((node, mut parent, container)) = pending.pop() {
            let kind = node.kind();
            match kind {
                "package_declaration" => outline.package = reader.path(node),
                "import_declaration" => outline.imports.push(reader.path(node)),
                _ => {}
            }
            let around = parent.map(|index: usize| (index, &outline.declarations[index]));
            let declared = reader.declarations(node, around, container);
            let is_type = declared.first().is_some_and(Declaration::is_type);
            if !declared.is_empty() {
                parent = Some(outline.declarations.len());
                outline.declarations.extend(declared);
            }
            let lists_members = kind == "program" || kind == "enum_body_declarations" || is_type_body(kind);
            if is_type {
                pending.extend(node.child_by_field_name("body").map(|body| (body, parent, kind)));
            } else if lists_members || !lexer::within(docs, reader.bytes(node)).is_empty() {
                pending.extend(children(node).into_iter().rev().map(|child| (child, parent, kind)));
            }
        }
        // In any other file, a doc comment above the package is a licence.
        if outline.declarations.is_empty() {
            outline.declarations.extend(children(root).into_iter().find_map(|node| reader.package(node)));
        }
        outline
    }
}

fn is_type_body(kind: &str) -> bool {
    matches!(kind, "class_body" | "interface_body" | "enum_body" | "annotation_type_body")
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

struct Reader<'a> {
    file: &'a JavaFile,
    skeleton: &'a Skeleton,
}

impl Reader<'_> {
    fn tokens(&self, node: Node) -> Range<usize> {
        self.skeleton.tokens(node.byte_range())
    }

    fn bytes(&self, node: Node) -> Range<usize> {
        let tokens = self.tokens(node);
        self.file.tokens[tokens.start].range().start..self.file.tokens[tokens.end - 1].range().end
    }

    /// The node's code in one standard layout, without annotations.
    fn text(&self, node: Node) -> String {
        let mut text = String::new();
        let mut tokens = self.file.tokens[self.tokens(node)].iter().map(|token| token.text(&self.file.text)).peekable();
        while let Some(token) = tokens.next() {
            if token == "@" {
                skip_annotation(&mut tokens);
                continue;
            }
            let after_word = text.ends_with(|c| crate::text::is_identifier_char(c) || c == '?');
            if text.ends_with(',') || (after_word && token.starts_with(crate::text::is_identifier_char)) {
                text.push(' ');
            }
            text.push_str(token);
        }
        text
    }

    fn field_text(&self, node: Node, field: &str) -> Option<String> {
        node.child_by_field_name(field).map(|child| self.text(child))
    }

    /// The dotted name in a package or import declaration.
    fn path(&self, node: Node) -> String {
        self.text(node).rsplit(' ').next().unwrap_or_default().trim_end_matches(';').to_owned()
    }

    fn package(&self, node: Node) -> Option<Declaration> {
        let name = match node.kind() {
            "package_declaration" => self.path(node),
            "module_declaration" => self.field_text(node, "name")?,
            _ => return None,
        };
        let tokens = self.tokens(node);
        let mut declaration = Declaration {
            kind: Kind::Package,
            name,
            visibility: Visibility::Public,
            name_token: tokens.start,
            body: tokens.end..tokens.end,
            tokens,
            ..Declaration::default()
        };
        self.read_comments(&mut declaration);
        Some(declaration)
    }

    /// The class around all that a compact source file declares.
    fn implicit_class(&self, root: Node) -> Option<Declaration> {
        children(root).iter().any(|node| node.kind() == "method_declaration").then(|| Declaration {
            kind: Kind::Type,
            visibility: Visibility::Public,
            tokens: 0..self.file.tokens.len(),
            body: 0..self.file.tokens.len(),
            ..Declaration::default()
        })
    }

    /// What the node declares: nothing, one thing, or several fields.
    fn declarations(&self, node: Node, around: Option<(usize, &Declaration)>, container: &str) -> Vec<Declaration> {
        let kind = match node.kind() {
            "method_declaration" | "annotation_type_element_declaration" => Kind::Method,
            "constructor_declaration" | "compact_constructor_declaration" => Kind::Constructor,
            "record_declaration" => Kind::Record,
            "class_declaration" | "interface_declaration" | "enum_declaration" | "annotation_type_declaration" => {
                Kind::Type
            }
            "field_declaration" | "constant_declaration" | "enum_constant" => Kind::Field,
            "local_variable_declaration" if container == "program" => Kind::Field,
            _ => return Vec::new(),
        };
        let open_to_all = matches!(container, "interface_body" | "annotation_type_body" | "enum_body");
        let tokens = self.tokens(node);
        let mut declaration = Declaration {
            kind,
            visibility: if open_to_all { Visibility::Public } else { Visibility::Package },
            result: self
                .field_text(node, "type")
                .map(|ty| ty + &self.field_text(node, "dimensions").unwrap_or_default()),
            body: node.child_by_field_name("body").map_or(tokens.end..tokens.end, |body| self.tokens(body)),
            tokens,
            ..Declaration::default()
        };
        let mut names: Vec<_> = node.child_by_field_name("name").into_iter().collect();
        for child in children(node) {
            match child.kind() {
                "modifiers" => self.read_modifiers(child, &mut declaration),
                "formal_parameters" => {
                    declaration.parameters = children(child).into_iter().filter_map(|p| self.parameter(p)).collect();
                }
                "type_parameters" => {
                    declaration.type_parameters = children(child).into_iter().map(|p| self.type_parameter(p)).collect();
                }
                "throws" => declaration.throws = children(child).into_iter().map(|ty| self.text(ty)).collect(),
                "superclass" => declaration.supertypes.extend(children(child).last().map(|&ty| erase(&self.text(ty)))),
                "super_interfaces" | "extends_interfaces" => {
                    let types = children(child).into_iter().flat_map(children);
                    declaration.supertypes.extend(types.map(|ty| erase(&self.text(ty))));
                }
                "variable_declarator" => names.extend(child.child_by_field_name("name")),
                _ => {}
            }
        }
        self.read_comments(&mut declaration);
        if let Some((index, parent)) = around {
            declaration.parent = Some(index);
            declaration.owner = parent.qualified_name();
            declaration.ignored |= parent.ignored;
            let reachable = if parent.is_type() { parent.visibility } else { Visibility::Private };
            declaration.visibility = declaration.visibility.min(reachable);
            if node.kind() == "compact_constructor_declaration" {
                declaration.parameters.clone_from(&parent.parameters);
            }
        }
        // Fields that are declared together share a comment; it must be edited once.
        let mut doc = declaration.doc.take();
        let copies = std::iter::repeat_n(declaration, names.len());
        let named = |(name, copy)| Declaration {
            name: self.text(name),
            name_token: self.tokens(name).start,
            doc: doc.take(),
            ..copy
        };
        names.into_iter().zip(copies).map(named).collect()
    }

    fn read_modifiers(&self, modifiers: Node, declaration: &mut Declaration) {
        for modifier in children(modifiers) {
            match self.field_text(modifier, "name") {
                Some(annotation) => declaration.annotations.push(erase(&annotation)),
                None => match &self.file.text[self.bytes(modifier)] {
                    "public" => declaration.visibility = Visibility::Public,
                    "protected" => declaration.visibility = Visibility::Protected,
                    "private" => declaration.visibility = Visibility::Private,
                    _ => {}
                },
            }
        }
    }

    fn parameter(&self, node: Node) -> Option<Parameter> {
        let (declarator, suffix) = match node.kind() {
            "formal_parameter" => (node, self.field_text(node, "dimensions").unwrap_or_default()),
            "spread_parameter" => (children(node).pop()?, "...".to_owned()),
            _ => return None,
        };
        // The grammar takes an annotated receiver, `@Nonnull Pool this`, for a parameter.
        let name = self.field_text(declarator, "name").filter(|name| name != "this")?;
        Some(Parameter { name, ty: self.field_text(node, "type")? + &suffix })
    }

    fn type_parameter(&self, node: Node) -> Parameter {
        let text = self.text(node);
        let (name, bounds) = text.split_once(' ').unwrap_or((&text, ""));
        Parameter { name: name.to_owned(), ty: bounds.to_owned() }
    }

    fn read_comments(&self, declaration: &mut Declaration) {
        let (source, code) = (self.file.text.as_str(), &self.file.tokens);
        let start = code[declaration.tokens.start].range().start;
        let previous_end = declaration.tokens.start.checked_sub(1).map_or(0, |at| code[at].range().end);
        declaration.doc = nearest_doc(source, self.file.comments_within(previous_end..start));

        // A marker counts from the line after the previous code to the end of the header's last line.
        let line_end = |at: usize| at + text::lines(&source[at..]).next().map_or(0, |(line, _)| line.len());
        let header_end = code[declaration.body.start.min(declaration.tokens.end - 1)].range().start;
        let comments = self.file.comments_within(
            previous_end..code.get(declaration.tokens.end).map_or(source.len(), |next| next.range().start),
        );
        let body_comments = comments.partition_point(|comment| comment.range().start < header_end);
        declaration.ignored = comments.iter().take(body_comments + 1).any(|comment| {
            let at = comment.range().start;
            let trails_previous = || previous_end > 0 && at < start && at < line_end(previous_end);
            comment.text(source).contains(IGNORE_MARKER) && !trails_previous() && at < line_end(header_end)
        });
    }
}

fn skip_annotation<'a>(tokens: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>) {
    while tokens.next().is_some() && tokens.next_if_eq(&".").is_some() {}
    let mut depth = usize::from(tokens.next_if_eq(&"(").is_some());
    while depth > 0 {
        match tokens.next() {
            Some("(") => depth += 1,
            Some(")") | None => depth -= 1,
            _ => {}
        }
    }
}

/// The last doc comment among those before a declaration. `///` lines form one until a line without them.
pub(super) fn nearest_doc(source: &str, comments: &[Token]) -> Option<Range<usize>> {
    let is_markdown = |comment: &Token| {
        let start = comment.range().start;
        let starts_line =
            || source[text::line_start(source, start)..start].trim_matches([' ', '\t', '\u{FEFF}']).is_empty();
        comment.kind == TokenKind::LineComment && comment.is_doc(source) && starts_line()
    };
    let is_block = |comment: &Token| comment.kind == TokenKind::BlockComment && comment.is_doc(source);
    let last = comments.iter().rposition(|comment| is_block(comment) || is_markdown(comment))?;
    let mut doc = comments[last].range();
    if is_markdown(&comments[last]) {
        for earlier in comments[..last].iter().rev() {
            if !is_markdown(earlier) || text::lines(&source[earlier.range().end..doc.start]).count() != 2 {
                break;
            }
            doc.start = earlier.range().start;
        }
    }
    Some(doc)
}
