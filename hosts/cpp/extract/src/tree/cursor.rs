//! What libclang says of a cursor.
#![allow(unsafe_code)]

use std::ptr::null_mut;

use clang_sys::*;
use sysm_base::Span;

use crate::tree::{Cursor, File, Location, Type, resolve, string, without_folders};

/// How clang spells a type, and how people do. `> >` comes twice since matches of it can overlap.
const USUAL_NAMES: &[(&str, &str)] = &[
    ("> >", ">>"),
    ("> >", ">>"),
    ("basic_string<char>", "string"),
    ("basic_string<wchar_t>", "wstring"),
    ("basic_string<char16_t>", "u16string"),
    ("basic_string<char32_t>", "u32string"),
    ("basic_string_view<char>", "string_view"),
    ("(anonymous namespace)::", ""),
];

pub(crate) fn usual_name(name: String) -> String {
    USUAL_NAMES.iter().fold(name, |name, (full, usual)| name.replace(full, usual))
}

macro_rules! predicates {
    ($($name:ident $function:ident)*) => {
        $(pub fn $name(self) -> bool {
            unsafe { $function(self.raw) != 0 }
        })*
    };
}

macro_rules! relatives {
    ($($name:ident $function:ident)*) => {
        $(pub fn $name(self) -> Option<Self> {
            Cursor::valid(unsafe { $function(self.raw) })
        })*
    };
}

impl<'u> Cursor<'u> {
    predicates! {
        is_definition clang_isCursorDefinition
        is_static_method clang_CXXMethod_isStatic
        is_const_method clang_CXXMethod_isConst
        is_virtual clang_CXXMethod_isVirtual
        is_dynamic_call clang_Cursor_isDynamicCall
        is_defaulted clang_CXXMethod_isDefaulted
        is_deleted clang_CXXMethod_isDeleted
        is_copy_constructor clang_CXXConstructor_isCopyConstructor
        is_move_constructor clang_CXXConstructor_isMoveConstructor
        is_copy_assignment clang_CXXMethod_isCopyAssignmentOperator
        is_move_assignment clang_CXXMethod_isMoveAssignmentOperator
        is_mutable_field clang_CXXField_isMutable
        is_bit_field clang_Cursor_isBitField
        is_virtual_base clang_isVirtualBase
        is_inline_namespace clang_Cursor_isInlineNamespace
        is_pure_virtual clang_CXXMethod_isPureVirtual
        is_default_constructor clang_CXXConstructor_isDefaultConstructor
        is_converting_constructor clang_CXXConstructor_isConvertingConstructor
        is_inline clang_Cursor_isFunctionInlined
    }

    relatives! {
        referenced clang_getCursorReferenced
        definition clang_getCursorDefinition
        parent clang_getCursorSemanticParent
        lexical_parent clang_getCursorLexicalParent
        template clang_getSpecializedCursorTemplate
    }

    pub fn kind(self) -> CXCursorKind {
        self.raw.kind
    }

    /// What it is declared in, from the innermost scope outwards.
    pub fn scopes(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |scope| scope.parent())
    }

    pub fn class(self) -> Option<Self> {
        self.parent().filter(|scope| scope.is_class())
    }

    /// Whether it is declared in an `extern "C"` or the like.
    pub fn is_in_linkage_block(self) -> bool {
        self.parent().is_some_and(|scope| scope.kind() == CXCursor_LinkageSpec)
    }

    pub fn is_constructor(self) -> bool {
        self.kind() == CXCursor_Constructor
    }

    pub fn is_copy(self) -> bool {
        self.is_copy_constructor() || self.is_copy_assignment()
    }

    pub fn is_move(self) -> bool {
        self.is_move_constructor() || self.is_move_assignment()
    }

    pub fn canonical(self) -> Self {
        Cursor::new(unsafe { clang_getCanonicalCursor(self.raw) })
    }

    pub fn name(self) -> String {
        string(unsafe { clang_getCursorSpelling(self.raw) })
    }

    /// A name that is the same for one declaration in every translation unit.
    pub fn unique_name(self) -> String {
        string(unsafe { clang_getCursorUSR(self.raw) })
    }

    /// Its name after those of its scopes, without template arguments and inline namespaces.
    pub fn qualified_name(self) -> String {
        let is_named =
            |scope: &Self| scope.is_class() || (scope.kind() == CXCursor_Namespace && !scope.is_inline_namespace());
        let mut names: Vec<String> =
            [self].into_iter().chain(self.scopes().filter(is_named)).map(Cursor::name).collect();
        names.reverse();
        names.join("::")
    }

    /// The methods that it overrides directly.
    pub fn overridden(self) -> Vec<Self> {
        let (mut cursors, mut count) = (null_mut(), 0);
        // SAFETY: libclang gives `count` cursors or null, and the array is disposed of once.
        unsafe {
            clang_getOverriddenCursors(self.raw, &mut cursors, &mut count);
            let found = (0..count as usize).map(|index| Cursor::new(*cursors.add(index))).collect();
            clang_disposeOverriddenCursors(cursors);
            found
        }
    }

    /// The declarations that an unresolved name may mean.
    pub fn overloads(self) -> Vec<Self> {
        (0..unsafe { clang_getNumOverloadedDecls(self.raw) })
            .map(|index| Cursor::new(unsafe { clang_getOverloadedDecl(self.raw, index) }))
            .collect()
    }

    pub fn parameters(self) -> Vec<Self> {
        (0..self.argument_count() as u32)
            .map(|index| Cursor::new(unsafe { clang_Cursor_getArgument(self.raw, index) }))
            .collect()
    }

    pub fn ty(self) -> Type<'u> {
        Type::new(unsafe { clang_getCursorType(self.raw) })
    }

    /// The type of a variable or of an expression, for messages. It is as the declaration spells it, unless that
    /// says `auto` or is a library's, whose names for it mean nothing to the reader.
    pub fn type_name(self) -> String {
        let declaration = if self.is_expression() { self.referenced().unwrap_or(self) } else { self };
        // SAFETY: these accept any type. An invalid one isn't given to the second, which would crash.
        let bare = |cursor: Self| unsafe {
            let ty = clang_getNonReferenceType(clang_getCursorType(cursor.raw));
            if ty.kind == CXType_Invalid { ty } else { clang_getUnqualifiedType(ty) }
        };
        let declared = bare(declaration);
        let named = Cursor::new(unsafe { clang_getTypeDeclaration(declared) });
        let is_written = match declared.kind {
            _ if Type::new(declared) != self.ty().remove_cvref() || declaration.is_in_system_header() => false,
            CXType_Auto => !named.is_class() && named.is_declaration() && !named.is_in_system_header(),
            _ => matches!(declaration.kind(), CXCursor_VarDecl | CXCursor_ParmDecl | CXCursor_FieldDecl),
        };
        if is_written {
            usual_name(without_folders(string(unsafe { clang_getTypeSpelling(declared) })))
        } else {
            usual_name(self.ty().remove_cvref().name())
        }
    }

    /// The declaration that the type of a field or of an alias names as it is written, which may be an alias in turn.
    pub fn written_type(self) -> Option<Self> {
        // SAFETY: these accept any cursor and any type.
        Cursor::valid(unsafe {
            let is_field = self.kind() == CXCursor_FieldDecl;
            let ty =
                if is_field { clang_getCursorType(self.raw) } else { clang_getTypedefDeclUnderlyingType(self.raw) };
            clang_getTypeDeclaration(ty)
        })
    }

    /// The number that a class has as its template argument at `index`.
    pub fn template_number(self, index: u32) -> Option<i64> {
        // SAFETY: the value is only asked of an argument that has one.
        unsafe {
            let is_number = clang_Cursor_getTemplateArgumentKind(self.raw, index) == CXTemplateArgumentKind_Integral;
            is_number.then(|| clang_Cursor_getTemplateArgumentValue(self.raw, index))
        }
    }

    pub fn is_preprocessing(self) -> bool {
        unsafe { clang_isPreprocessing(self.kind()) != 0 }
    }

    pub fn is_expression(self) -> bool {
        unsafe { clang_isExpression(self.kind()) != 0 }
    }

    pub fn is_function(self) -> bool {
        let is_special =
            matches!(self.kind(), CXCursor_Constructor | CXCursor_Destructor | CXCursor_ConversionFunction);
        is_special || matches!(self.kind(), CXCursor_FunctionDecl | CXCursor_CXXMethod)
    }

    /// Whether the first word of its name is the keyword, as that of `operator_count` isn't.
    pub fn is_operator(self) -> bool {
        self.name().split(|c: char| !c.is_alphanumeric() && c != '_').next() == Some("operator")
    }

    /// The function that it calls, if it is a direct call.
    pub fn callee(self) -> Option<Self> {
        if self.kind() != CXCursor_CallExpr {
            return None;
        }
        self.referenced().filter(|callee| callee.is_function())
    }

    pub fn is_class(self) -> bool {
        matches!(self.kind(), CXCursor_StructDecl | CXCursor_ClassDecl | CXCursor_UnionDecl)
    }

    /// Whether it is a copy or a move, by construction or by assignment.
    pub fn is_copy_or_move(self) -> bool {
        let takes_reference = || self.ty().parameters().first().is_some_and(|first| first.is_reference());
        self.is_copy_constructor()
            || self.is_move_constructor()
            || ((self.is_copy_assignment() || self.is_move_assignment()) && takes_reference())
    }

    /// libclang takes any cursor for a declaration in the three functions below, and crashes on some that aren't.
    pub fn is_declaration(self) -> bool {
        unsafe { clang_isDeclaration(self.kind()) != 0 }
    }

    pub fn has_global_storage(self) -> bool {
        self.is_declaration() && unsafe { clang_Cursor_hasVarDeclGlobalStorage(self.raw) == 1 }
    }

    pub fn has_attributes(self) -> bool {
        self.is_declaration() && unsafe { clang_Cursor_hasAttrs(self.raw) != 0 }
    }

    pub fn initialiser(self) -> Option<Self> {
        if !self.is_declaration() {
            return None;
        }
        Cursor::valid(unsafe { clang_Cursor_getVarDeclInitializer(self.raw) })
    }

    pub fn has_internal_linkage(self) -> bool {
        matches!(unsafe { clang_getCursorLinkage(self.raw) }, CXLinkage_Internal | CXLinkage_UniqueExternal)
    }

    /// Whether a variable's type is deduced from its initialiser, by `auto` or from a template's name.
    pub fn is_deduced(self) -> bool {
        // SAFETY: these accept any type.
        let declared = unsafe { clang_getNonReferenceType(clang_getCursorType(self.raw)) };
        matches!(declared.kind, CXType_Auto | CXType_Unexposed)
            || !self.children().iter().any(|it| it.kind() == CXCursor_TypeRef)
    }

    pub fn is_private(self) -> bool {
        unsafe { clang_getCXXAccessSpecifier(self.raw) == CX_CXXPrivate }
    }

    pub fn is_in_system_header(self) -> bool {
        unsafe { clang_Location_isInSystemHeader(clang_getCursorLocation(self.raw)) != 0 }
    }

    pub fn is_noexcept(self) -> bool {
        let specification = unsafe { clang_getCursorExceptionSpecificationType(self.raw) };
        specification == CXCursor_ExceptionSpecificationKind_BasicNoexcept
            || specification == CXCursor_ExceptionSpecificationKind_DynamicNone
    }

    /// Whether it has no exception specification at all.
    pub fn may_throw(self) -> bool {
        unsafe { clang_getCursorExceptionSpecificationType(self.raw) == CXCursor_ExceptionSpecificationKind_None }
    }

    /// Whether it is declared in the standard library's namespaces.
    pub fn is_standard(self) -> bool {
        let outermost = || self.scopes().filter(|scope| scope.kind() == CXCursor_Namespace).last();
        self.is_in_system_header() && outermost().is_some_and(|scope| matches!(&*scope.name(), "std" | "__gnu_cxx"))
    }

    pub fn argument_count(self) -> usize {
        unsafe { clang_Cursor_getNumArguments(self.raw) }.max(0) as usize
    }

    pub fn binary_operator(self) -> CXBinaryOperatorKind {
        unsafe { clang_getCursorBinaryOperatorKind(self.raw) }
    }

    pub fn unary_operator(self) -> CXUnaryOperatorKind {
        unsafe { clang_getCursorUnaryOperatorKind(self.raw) }
    }

    /// The value of an integer constant expression.
    pub fn integer(self) -> Option<i64> {
        self.evaluated(CXEval_Int, clang_EvalResult_getAsLongLong)
    }

    /// The value of a floating-point constant expression.
    pub fn real(self) -> Option<f64> {
        self.evaluated(CXEval_Float, clang_EvalResult_getAsDouble)
    }

    fn evaluated<T>(self, kind: CXEvalResultKind, read: unsafe fn(CXEvalResult) -> T) -> Option<T> {
        // SAFETY: the result is checked for null, and disposed of once.
        unsafe {
            let result = Some(clang_Cursor_Evaluate(self.raw)).filter(|result| !result.is_null())?;
            let value = (clang_EvalResult_getKind(result) == kind).then(|| read(result));
            clang_EvalResult_dispose(result);
            value
        }
    }

    pub fn location(self) -> Option<Location> {
        Location::new(unsafe { clang_getCursorLocation(self.raw) })
    }

    /// The file in which its name or first token is spelled, split there. That may be in a macro's definition.
    pub fn spelling_around(self) -> Option<(&'u [u8], &'u [u8])> {
        let (file, offset) = resolve(unsafe { clang_getCursorLocation(self.raw) }, clang_getSpellingLocation);
        if file.0.is_null() { None } else { self.contents(file).split_at_checked(offset as usize) }
    }

    pub fn contents(self, file: File) -> &'u [u8] {
        // SAFETY: a cursor borrows its unit.
        unsafe { file.contents(clang_Cursor_getTranslationUnit(self.raw)) }
    }

    pub fn start(self) -> Option<Location> {
        Location::new(unsafe { clang_getRangeStart(clang_getCursorExtent(self.raw)) })
    }

    pub fn end(self) -> Option<Location> {
        Location::new(unsafe { clang_getRangeEnd(clang_getCursorExtent(self.raw)) })
    }

    pub fn extent(self) -> Option<(File, Span)> {
        let range = unsafe { clang_getCursorExtent(self.raw) };
        let [(file, start), (other, end)] = unsafe { [clang_getRangeStart(range), clang_getRangeEnd(range)] }
            .map(|at| resolve(at, clang_getFileLocation));
        (!file.0.is_null() && file == other && start <= end).then(|| (file, Span::new(start, end)))
    }

    /// The bytes that spell it, with the `#if` branches that this build leaves out.
    pub fn bytes(self) -> Option<&'u [u8]> {
        self.extent().and_then(|(file, span)| self.contents(file).get(span.range()))
    }

    pub fn may_have_directive(self) -> bool {
        self.bytes().is_none_or(|bytes| bytes.contains(&b'#'))
    }

    pub fn included_file(self) -> Option<File> {
        Some(File(unsafe { clang_getIncludedFile(self.raw) })).filter(|file| !file.0.is_null())
    }

    /// Gives `visitor` all that lies within it, at any depth.
    pub fn visit(self, mut visitor: &mut dyn FnMut(Self)) {
        extern "C" fn each(child: CXCursor, _: CXCursor, visitor: CXClientData) -> CXChildVisitResult {
            // SAFETY: this is the visitor below, which outlives the visit.
            (unsafe { &mut *visitor.cast::<&mut dyn FnMut(Cursor<'_>)>() })(Cursor::new(child));
            CXChildVisit_Recurse
        }
        unsafe { clang_visitChildren(self.raw, each, (&raw mut visitor).cast()) };
    }

    pub fn children(self) -> Vec<Self> {
        extern "C" fn collect(child: CXCursor, _: CXCursor, children: CXClientData) -> CXChildVisitResult {
            // SAFETY: `children` is the vector below, which outlives the visit.
            unsafe { &mut *children.cast::<Vec<Cursor<'_>>>() }.push(Cursor::new(child));
            CXChildVisit_Continue
        }
        let mut children: Vec<Self> = Vec::new();
        unsafe { clang_visitChildren(self.raw, collect, (&raw mut children).cast()) };
        children
    }
}
