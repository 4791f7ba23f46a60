//! Types, always in canonical form.
#![allow(unsafe_code)]

use clang_sys::*;

use crate::tree::{Cursor, Type, string};

impl<'u> Type<'u> {
    pub fn kind(self) -> CXTypeKind {
        self.raw.kind
    }

    /// Its spelling, which doesn't depend on the unit or on the checkout.
    pub fn name(self) -> String {
        without_folders(string(unsafe { clang_getTypeSpelling(self.raw) }))
    }

    /// Without any reference, `const` or `volatile`.
    pub fn remove_cvref(self) -> Self {
        let mut object = self.referent().unwrap_or(self);
        // libclang crashes on an invalid type, and a canonical one stays so.
        if object.kind() != CXType_Invalid {
            object.raw = unsafe { clang_getUnqualifiedType(object.raw) };
        }
        object
    }

    pub fn is_const(self) -> bool {
        unsafe { clang_isConstQualifiedType(self.raw) != 0 }
    }

    pub fn is_volatile(self) -> bool {
        unsafe { clang_isVolatileQualifiedType(self.raw) != 0 }
    }

    pub fn is_pod(self) -> bool {
        self.kind() != CXType_Invalid && unsafe { clang_isPODType(self.raw) != 0 }
    }

    pub fn is_class(self) -> bool {
        self.kind() == CXType_Record
    }

    /// Whether it is, or refers to, a class that is more than its bytes.
    pub fn is_non_pod_class(self) -> bool {
        self.remove_cvref().is_class() && !self.remove_cvref().is_pod()
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == CXType_Pointer
    }

    pub fn is_rvalue_reference(self) -> bool {
        self.kind() == CXType_RValueReference
    }

    pub fn is_integer(self) -> bool {
        (CXType_Bool..=CXType_Int128).contains(&self.kind()) || self.kind() == CXType_Enum
    }

    pub fn is_floating(self) -> bool {
        matches!(self.kind(), CXType_Float | CXType_Double | CXType_LongDouble)
    }

    /// Its size in bytes.
    pub fn size(self) -> Option<u32> {
        u32::try_from(unsafe { clang_Type_getSizeOf(self.raw) }).ok()
    }

    /// Whether it is a number, an enumeration or another type that can't point to an object, such as `void` or a
    /// function.
    pub fn is_non_pointer_scalar(self) -> bool {
        (CXType_Void..=CXType_NullPtr).contains(&self.kind())
            || [CXType_Enum, CXType_Complex, CXType_Vector, CXType_MemberPointer, CXType_Float128]
                .contains(&self.kind())
            || self.is_function()
    }

    /// Whether it is a pointer that may lead to an object.
    pub fn is_data_pointer(self) -> bool {
        self.is_pointer() && !self.target().is_function()
    }

    pub fn is_void(self) -> bool {
        self.kind() == CXType_Void
    }

    /// Whether it is a character type or `std::byte`, which may alias any object.
    pub fn is_byte(self) -> bool {
        matches!(self.kind(), CXType_Char_U | CXType_UChar | CXType_Char_S | CXType_SChar)
            || (self.kind() == CXType_Enum && self.remove_cvref().name() == "std::byte")
    }

    /// Whether it is a function, a pointer or a reference to one, or a pointer to a member function.
    pub fn refers_to_function(self) -> bool {
        let target = if self.kind() == CXType_MemberPointer { self.target() } else { self.pointee_or_self() };
        target.is_function()
    }

    pub fn is_variadic(self) -> bool {
        self.kind() == CXType_FunctionProto && unsafe { clang_isFunctionTypeVariadic(self.raw) != 0 }
    }

    /// Whether it is the type of a method that is qualified with `&&`.
    pub fn is_rvalue_qualified(self) -> bool {
        unsafe { clang_Type_getCXXRefQualifier(self.raw) == CXRefQualifier_RValue }
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind(), CXType_FunctionProto | CXType_FunctionNoProto)
    }

    pub fn referent(self) -> Option<Self> {
        self.is_reference().then(|| self.target())
    }

    /// What a pointer or a reference leads to.
    pub fn pointee(self) -> Option<Self> {
        self.referent().or_else(|| self.is_pointer().then(|| self.target()))
    }

    pub fn pointee_or_self(self) -> Self {
        self.pointee().unwrap_or(self)
    }

    pub fn is_reference(self) -> bool {
        matches!(self.kind(), CXType_LValueReference | CXType_RValueReference)
    }

    pub fn is_const_reference(self) -> bool {
        self.is_reference() && self.target().is_const()
    }

    pub fn is_mutable_reference(self) -> bool {
        self.is_reference() && !self.target().is_const()
    }

    fn target(self) -> Self {
        Type::new(unsafe { clang_getPointeeType(self.raw) })
    }

    pub fn element(self) -> Option<Self> {
        let is_array = matches!(self.kind(), CXType_ConstantArray | CXType_IncompleteArray | CXType_VariableArray);
        is_array.then(|| Type::new(unsafe { clang_getArrayElementType(self.raw) }))
    }

    /// The type of the elements of an array of any rank, or else itself.
    pub fn innermost(self) -> Self {
        self.element().map_or(self, Type::innermost)
    }

    pub fn declaration(self) -> Option<Cursor<'u>> {
        Cursor::valid(unsafe { clang_getTypeDeclaration(self.raw) })
    }

    pub fn result(self) -> Self {
        Type::new(unsafe { clang_getResultType(self.raw) })
    }

    pub fn parameters(self) -> Vec<Self> {
        let count = unsafe { clang_getNumArgTypes(self.raw) }.max(0) as u32;
        (0..count).map(|index| Type::new(unsafe { clang_getArgType(self.raw, index) })).collect()
    }

    /// The arguments of a class template that are types.
    pub fn template_arguments(self) -> Vec<Self> {
        let count = unsafe { clang_Type_getNumTemplateArguments(self.raw) }.max(0) as u32;
        let arguments =
            (0..count).map(|index| Type::new(unsafe { clang_Type_getTemplateArgumentAsType(self.raw, index) }));
        arguments.filter(|argument| argument.kind() != CXType_Invalid).collect()
    }

    /// A class's own fields, in order. Unlike its cursor's children, these exist for an instantiation too.
    pub fn fields(self) -> Vec<Cursor<'u>> {
        extern "C" fn collect(field: CXCursor, fields: CXClientData) -> CXVisitorResult {
            // SAFETY: `fields` is the vector below, which outlives the visit.
            unsafe { &mut *fields.cast::<Vec<Cursor<'_>>>() }.push(Cursor::new(field));
            CXVisit_Continue
        }
        let mut fields: Vec<Cursor<'u>> = Vec::new();
        unsafe { clang_Type_visitFields(self.raw, collect, (&raw mut fields).cast()) };
        fields
    }
}

/// clang names a closure or an unnamed class by its place, as in `(lambda at /src/a.cpp:1:2)`.
pub(super) fn without_folders(name: String) -> String {
    let Some((before, place)) = name.split_once(" at ") else { return name };
    let ends_place = |&(end, _): &(usize, &str)| {
        place[..end].rsplitn(3, ':').take(2).filter(|number| number.parse::<u32>().is_ok()).count() == 2
    };
    let Some((end, _)) = place.match_indices(')').find(ends_place) else { return name };
    let file = place[..end].rsplit('/').next().unwrap_or_default();
    format!("{before} at {file}{}", without_folders(place[end..].into()))
}
