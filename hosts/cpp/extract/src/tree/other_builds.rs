//! The names that may mean something else in another of the project's builds, such as an alias with two definitions.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::Symbol;
use sysm_models::Kind;

use crate::tree::{Cursor, Node, TokenKind, Tree, Type, Unread, is_template};

impl<'u> Tree<'u> {
    /// Whether a function of the project's is declared in a branch, so that another build may say otherwise of it.
    pub fn is_conditional(&self, function: Cursor<'u>) -> bool {
        let first = function.canonical();
        let is_in_branch = || first.location().is_some_and(|at| self.text(at.file).is_conditional(at.offset));
        !first.is_in_system_header()
            && (is_in_branch() || self.has_other_specifier(first, &["noreturn", "__noreturn__", "noexcept", "throw"]))
    }

    /// Whether `function` may be virtual, const or static in one build and not in another.
    pub fn has_other_kind(&self, function: Cursor<'u>) -> bool {
        !function.is_in_system_header()
            && self.has_other_specifier(function.canonical(), &["virtual", "const", "static"])
    }

    /// Whether a macro or a branch puts one of `words` into the head of `declaration` in some builds only.
    fn has_other_specifier(&self, declaration: Cursor<'u>, words: &[&str]) -> bool {
        let Some(at) = declaration.location().filter(|at| !at.is_in_macro) else { return false };
        let text = self.text(at.file);
        let head = text.phrase_around(at.offset);
        let is_apart = |from: u32| {
            head.iter()
                .any(|it| it.kind == TokenKind::Directive && (from < it.span.start) != (at.offset < it.span.start))
        };
        let mut depth = 0;
        head.iter().any(|token| {
            let word = text.of(token);
            depth += i32::from(word == "(") - i32::from(word == ")");
            depth == 0
                && (self.macros().may_bring(word, words) || (words.contains(&word) && is_apart(token.span.start)))
        })
    }

    /// Whether `node` copies with braces, where GCC may pick a constructor from a list of one element and clang doesn't.
    pub fn may_wrap_in_list(&self, node: &Node<'u>) -> bool {
        let is_copy = match (node.kind(), &node.children[..]) {
            (CXCursor_CallExpr, _) => node.callee().is_some_and(Cursor::is_copy_or_move),
            (CXCursor_InitListExpr, [only]) => only.ty().remove_cvref() == node.ty().remove_cvref(),
            _ => false,
        };
        let takes_list = |ty: Type<'u>| {
            let is_list = |it: &Type<'u>| it.remove_cvref().name().contains("initializer_list<");
            let shape = self.types.shape(ty);
            shape.is(Kind::Erased)
                || shape.is_recursive()
                || shape.constructors.iter().any(|it| {
                    it.kind() == CXCursor_UsingDeclaration || it.ty().parameters().first().is_some_and(is_list)
                })
        };
        // An element may be made from a container of its like.
        let takes_whole = |element: Type<'u>| {
            let (shape, whole) = (self.types.shape(element), node.ty().remove_cvref());
            let is_whole = |ty: &Type<'u>| ty.remove_cvref() == whole;
            (shape.is(Kind::Wrapper) && self.types.traits(element).direct_parts.contains(&whole))
                || shape.constructors.iter().any(|it| it.ty().parameters().first().is_some_and(is_whole))
        };
        let wraps = |&element: &Type<'u>| takes_list(element) || takes_whole(element);
        let elements = || Some(self.types.shape(node.ty())).filter(|it| it.is(Kind::Container));
        let has_braces = |(file, span)| self.text(file).words(span).next_back() == Some("}");
        is_copy
            && node.extent().is_some_and(has_braces)
            && (takes_list(node.ty()) || elements().is_some_and(|shape| shape.parts.iter().any(wraps)))
    }

    /// Whether `node` makes an object or names a member, where its class has other members in another build.
    pub fn names_other_member(&self, node: &Node<'u>, this: Option<Type<'u>>) -> bool {
        let has_other_construction = || {
            self.types.traits(node.ty()).direct_parts.iter().any(|&part| self.types.shape(part).has_other_construction)
        };
        let is_in =
            |class: Cursor<'u>, member: Cursor<'u>| self.builds.members.contains(&(class.name(), member.name()));
        match (node.kind(), node.referenced()) {
            (CXCursor_InitListExpr, _) => has_other_construction(),
            (CXCursor_CallExpr, Some(callee)) => callee.is_constructor() && has_other_construction(),
            (CXCursor_MemberRefExpr | CXCursor_DeclRefExpr, Some(member)) if member.is_static_method() => {
                self.is_redeclared(member)
            }
            (CXCursor_MemberRefExpr, Some(member)) if !member.is_virtual() => {
                let object = node.expressions().next().map(|it| it.unwrapped().ty()).map(|ty| ty.pointee_or_self());
                let classes = object.or(this).into_iter().flat_map(|ty| self.types.class_and_bases(ty));
                classes.filter_map(Type::declaration).any(|it| Some(it) != member.parent() && is_in(it, member))
            }
            _ => false,
        }
    }

    /// Whether `node` itself declares or names something whose class may be another in another build. A number or a
    /// pointer can't become a view of an object that it didn't already lead to.
    pub fn names_other_type(&self, node: &Node<'u>) -> bool {
        let spells_it = || node.names_type && self.spells_other_type(node.cursor);
        match node.kind() {
            CXCursor_VarDecl => self.has_other_type(node.cursor),
            CXCursor_DeclRefExpr | CXCursor_MemberRefExpr | CXCursor_MemberRef => {
                node.referenced().is_some_and(|it| self.has_other_type(it)) || spells_it()
            }
            CXCursor_CallExpr
            | CXCursor_CStyleCastExpr
            | CXCursor_CXXStaticCastExpr
            | CXCursor_CXXFunctionalCastExpr
            | CXCursor_CXXNewExpr => node.callee().is_some_and(|it| self.has_other_type(it)) || spells_it(),
            _ => false,
        }
    }

    /// Whether `class` may derive from another class in another build.
    pub fn has_other_base(&self, class: Cursor<'u>) -> bool {
        let Some(class) =
            class.definition().filter(|it| !it.is_in_system_header() && !self.types.shape(it.ty()).bases.is_empty())
        else {
            return false;
        };
        let varies = |base: Cursor<'u>| {
            let (Some(own), Some(at)) = (class.location(), base.location()) else { return false };
            let text = self.text(at.file);
            let head = text.within(Span::new(own.offset.min(at.offset), at.offset));
            head.iter().any(|token| token.kind == TokenKind::Directive) || self.spells_other_type(base)
        };
        class.children().into_iter().filter(|child| child.kind() == CXCursor_CXXBaseSpecifier).any(varies)
    }

    /// The traits by which a header that wasn't read gives another meaning to a name in the type of `variable`.
    pub fn replaceable_types(&self, variable: Cursor<'u>) -> Vec<Symbol> {
        let names = variable.children().into_iter().filter(|it| it.kind() == CXCursor_TypeRef && it.ty().is_class());
        let own = names.filter_map(Cursor::referenced).filter(|it| !it.is_in_system_header());
        own.map(|named| Unread::Replaces(&named.name()).symbol()).collect()
    }

    fn has_other_type(&self, declaration: Cursor<'u>) -> bool {
        self.known.other_types.get(declaration, || {
            // A declaration may lead back to itself.
            self.known.other_types.set(declaration, false);
            declaration.is_declaration() && !declaration.is_in_system_header() && self.finds_other_type(declaration)
        })
    }

    fn finds_other_type(&self, declaration: Cursor<'u>) -> bool {
        let ty = declaration.ty().remove_cvref();
        let is_redeclared = || self.is_redeclared(declaration);
        let is_alternative = || declaration.location().is_some_and(|at| self.builds.alternatives.contains(&at.file));
        let is_imported =
            |scope: Cursor<'u>| scope.kind() == CXCursor_Namespace && self.builds.namespaces.contains(&scope.name());
        let has_other_default = |template: Cursor<'u>| {
            template.children().into_iter().any(|it| match it.kind() {
                CXCursor_TemplateTypeParameter => self.spells_other_type(it),
                kind => kind == CXCursor_NonTypeTemplateParameter && self.depends_on_setting(it, u32::MAX),
            })
        };
        match declaration.kind() {
            _ if declaration.parent().is_some_and(is_imported) => true,
            _ if declaration.is_function() => {
                self.spells_other_type(declaration)
                    || self.has_other_kind(declaration)
                    || declaration.template().is_some_and(has_other_default)
                    || declaration.parameters().into_iter().any(|it| self.has_other_type(it))
            }
            // The constructors of any other class are described, and each says what it does with such a field.
            _ if declaration.is_class() => {
                let is_aggregate = self.types.shape(ty).constructors.is_empty();
                is_redeclared()
                    || is_alternative()
                    || self.has_other_base(declaration)
                    || (is_aggregate && ty.fields().into_iter().any(|it| self.has_other_type(it)))
            }
            CXCursor_ClassTemplate => is_redeclared() || is_alternative() || has_other_default(declaration),
            CXCursor_TypeAliasTemplateDecl => {
                is_redeclared()
                    || is_alternative()
                    || declaration.children().into_iter().any(|it| self.has_other_type(it))
            }
            CXCursor_TypedefDecl | CXCursor_TypeAliasDecl => {
                let is_root = || is_redeclared() || is_alternative() || self.depends_on_setting(declaration, u32::MAX);
                (ty.is_class() && is_root()) || self.spells_other_type(declaration)
            }
            CXCursor_VarDecl | CXCursor_FieldDecl | CXCursor_ParmDecl => {
                let value = || declaration.initialiser().filter(|_| declaration.is_deduced()).map(Node::new);
                let is_deduced = || value().is_some_and(|value| value.any(&|it| self.names_other_type(it)));
                let is_chosen =
                    || declaration.location().is_some_and(|name| self.depends_on_setting(declaration, name.offset));
                self.spells_other_type(declaration)
                    || (ty.is_class() && (is_redeclared() || is_deduced() || is_chosen()))
            }
            _ => false,
        }
    }

    fn is_redeclared(&self, declaration: Cursor<'u>) -> bool {
        let Some(at) = declaration.location().filter(|at| self.text(at.file).is_conditional(at.offset)) else {
            return false;
        };
        match declaration.parent() {
            // A local variable that is named beyond its branch needs another declaration where that is left out.
            Some(function) if function.is_function() && declaration.kind() != CXCursor_ParmDecl => {
                let (text, end) = (self.text(at.file), function.end().map_or(u32::MAX, |end| end.offset));
                let branches = text.branches().iter().filter(|it| it.span.covers(Span::at(at.offset)));
                let own_end = branches.map(|it| it.span.end).min().unwrap_or(end).min(end);
                let start = function.start().map_or(0, |start| start.offset);
                let own = text.branches().iter().find(|it| it.span.end == own_end);
                let own_start = own.map_or(start, |it| it.span.start.max(start));
                let elsewhere = [(start, own_start), (own_end, end)].map(|(from, to)| Span::new(from, to));
                elsewhere.into_iter().flat_map(|span| text.words(span)).any(|word| word == declaration.name())
            }
            scope => {
                let class = scope
                    .filter(|&it| it.is_class() || (is_template(it) && it.kind() != CXCursor_TypeAliasTemplateDecl));
                self.builds.redeclared.contains(&(class.map(Cursor::name).unwrap_or_default(), declaration.name()))
            }
        }
    }

    /// Whether the text of `declaration` before `end` chooses a type by a macro or a constant that has several
    /// definitions.
    fn depends_on_setting(&self, declaration: Cursor<'u>, end: u32) -> bool {
        let Some((file, span)) = declaration.extent() else { return false };
        let text = self.text(file);
        let words = text.words(Span::new(span.start, end.clamp(span.start, span.end)));
        // A variable's specifiers come before its template arguments.
        let mut choosing = words.skip_while(|&word| end < u32::MAX && word != "<").peekable();
        let is_setting = |part: &Node<'u>| {
            part.kind() == CXCursor_DeclRefExpr
                && part.location().is_some_and(|at| at.offset < end)
                && part.referenced().is_some_and(|it| !it.is_in_system_header() && self.is_redeclared(it))
        };
        choosing.peek().is_some()
            && (choosing.any(|word| self.macros().is_conditional(word)) || Node::new(declaration).any(&is_setting))
    }

    /// Whether the type in a declaration or a cast is written with such a name, or by a macro that varies.
    fn spells_other_type(&self, cursor: Cursor<'u>) -> bool {
        let is_varying_macro = |name: Cursor<'u>| {
            let Some(at) = name.location().filter(|at| at.is_in_macro && !self.unit.is_system(at.file)) else {
                return false;
            };
            let text = self.text(at.file);
            let is_class = name.kind() == CXCursor_TemplateRef || name.ty().is_class();
            is_class && text.from(at.offset).first().is_some_and(|token| self.macros().has_other_code(text.of(token)))
        };
        let mut names =
            cursor.children().into_iter().filter(|it| matches!(it.kind(), CXCursor_TypeRef | CXCursor_TemplateRef));
        names.any(|name| name.referenced().is_some_and(|it| self.has_other_type(it)) || is_varying_macro(name))
    }
}
