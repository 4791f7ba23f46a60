"""Finds the `const T&` parameters, locals and loop variables of class type, with libclang."""

import ctypes
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import repeat

from clang.cindex import Cursor, CursorKind, Index, Type, TypeKind, conf

from .sites import Place, Site, column_of
from .tree import JOBS, Tree, Unit

FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.CONSTRUCTOR, CursorKind.FUNCTION_TEMPLATE)
DECLARATION = re.compile(r"(const[ \t]+)?[\w:<>,*()\s]+?(\s+const)?[ \t]*&(?!&)[ \t]*")
BASE = re.compile(r"[:,]\s*public\s+(?:\w+::)*(\w+)")
VIEW = re.compile(r"[*&]|iterator|string_view|StringPiece")


@dataclass(frozen=True)
class Declaration:
    """One declaration of a variable or parameter."""

    keys: tuple[str, ...]
    """Declarations that share a key change together: those of a function, and of those it overrides."""
    place: Place | None
    type: str
    function: str
    obstacle: str


def overridden(method: Cursor) -> list[Cursor]:
    cursors, count = ctypes.POINTER(Cursor)(), ctypes.c_uint()
    conf.lib.clang_getOverriddenCursors(method, ctypes.byref(cursors), ctypes.byref(count))
    found = [cursors[n] for n in range(count.value)]
    for cursor in found:
        cursor._tu = method.translation_unit
    return found


def referred_class(variable: Cursor) -> Type | None:
    reference = variable.type.get_canonical()
    if reference.kind != TypeKind.LVALUEREFERENCE:
        return None
    referred = reference.get_pointee()
    return referred if referred.kind == TypeKind.RECORD and referred.is_const_qualified() else None


def is_sliceable(record: Cursor, bases: set[str]) -> bool:
    methods = (child for child in record.get_children() if child.kind == CursorKind.CXX_METHOD)
    overridable = record.spelling in bases and any(method.is_virtual_method() for method in methods)
    return overridable or bool(record.is_abstract_record())


def may_outlive(function: Cursor, referred: Type, name: str, body: str) -> bool:
    """Guesses whether a pointer to the variable outlasts it. A copy would dangle, and tests may not notice."""
    if name and re.search(rf"(?:[=(,{{?:]|return)\s*&\s*{name}\b", body):
        return True
    if function.kind == CursorKind.CONSTRUCTOR:
        fields = (field.type.get_canonical() for field in function.semantic_parent.type.get_fields())
        return any(field.get_pointee().spelling in (referred.spelling, "const char") for field in fields)
    returns_view = VIEW.search(function.result_type.get_canonical().spelling.split("<")[0] or "")
    return bool(name and returns_view and re.search(rf"return\s+\*?{name}\b", body))


class Scanner:
    """Reads units, and looks at each function once however many of them include it."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.texts = {file: tree.read(file) for file in tree.cpp_files()}
        self.bases = {name for text in self.texts.values() for name in BASE.findall(text)}
        self.files: dict[str, str] = {}
        self.seen: set[tuple[str, int, int]] = set()
        self.found: list[Declaration] = []

    def file_of(self, cursor: Cursor) -> str:
        path = cursor.location.file.name if cursor.location.file else "/"
        if path not in self.files:
            self.files[path] = self.tree.relative(path)
        return self.files[path]

    def scan(self, parent: Cursor) -> None:
        for cursor in parent.get_children():
            file = self.file_of(cursor)
            if file not in self.texts:
                continue
            key = (file, cursor.extent.start.offset, cursor.hash if cursor.kind == CursorKind.NAMESPACE else 0)
            if key in self.seen and cursor.extent.start.offset != cursor.location.offset:
                continue
            self.seen.add(key)
            if cursor.kind in FUNCTIONS or cursor.kind in (CursorKind.DESTRUCTOR, CursorKind.VAR_DECL):
                self.found += self.parameters(cursor, file)
                if "&" in self.text_of(cursor, file):
                    self.found += self.locals(cursor, cursor, file)
            else:
                self.scan(cursor)

    def text_of(self, cursor: Cursor, file: str) -> str:
        return self.texts[file][cursor.extent.start.offset : cursor.extent.end.offset]

    def parameters(self, function: Cursor, file: str) -> Iterator[Declaration]:
        if function.is_copy_constructor() or function.is_copy_assignment_operator_method():
            return
        is_lambda = function.kind == CursorKind.LAMBDA_EXPR
        family = [function, *overridden(function)] if function.kind == CursorKind.CXX_METHOD else [function]
        names = [f"{file}:{function.location.offset}"] if is_lambda else [member.get_usr() for member in family]
        foreign = any(self.file_of(member) not in self.texts for member in family)
        children = (child for child in function.get_children() if child.kind == CursorKind.PARM_DECL)
        for number, parameter in enumerate(children):
            keys = tuple(f"{name}#{number}" for name in names)
            yield from self.declaration(parameter, function, file, keys, "overrides a library" if foreign else "")

    def locals(self, parent: Cursor, function: Cursor, file: str) -> Iterator[Declaration]:
        for cursor in parent.get_children():
            if cursor.kind == CursorKind.VAR_DECL and parent.kind != CursorKind.CXX_CATCH_STMT:
                yield from self.declaration(cursor, function, file, (f"{file}:{cursor.location.offset}",), "")
            elif cursor.kind == CursorKind.LAMBDA_EXPR or cursor.kind in FUNCTIONS:
                yield from self.parameters(cursor, file)
            if "&" in self.text_of(cursor, file):
                yield from self.locals(cursor, function, file)

    def declaration(
        self, variable: Cursor, function: Cursor, file: str, keys: tuple[str, ...], obstacle: str
    ) -> Iterator[Declaration]:
        referred = referred_class(variable)
        if referred is None:
            return
        place = self.place(variable, function, file)
        if place is None:
            obstacle = "in a macro, or not spelled `const T&`"
        elif is_sliceable(referred.get_declaration(), self.bases):
            obstacle = "a polymorphic base"
        elif may_outlive(function, referred, variable.spelling, self.text_of(function, file)):
            obstacle = "a copy might dangle"
        name = function.spelling if variable.kind == CursorKind.PARM_DECL else ""
        yield Declaration(keys, place, referred.spelling, name, obstacle)

    def place(self, variable: Cursor, function: Cursor, file: str) -> Place | None:
        text, extent = self.texts[file], variable.extent
        match = DECLARATION.match(text, extent.start.offset, extent.end.offset)
        if not match or not (match[1] or match[2]) or variable.location.offset == extent.start.offset:
            return None
        ampersand = len(text[: text.index("&", match.start())].rstrip(" \t"))
        return Place(
            file=file,
            line=variable.location.line,
            columns=(column_of(text, match.start()), column_of(text, extent.end.offset)),
            name=variable.spelling,
            cuts=((*match.span(1 if match[1] else 2), ""), (ampersand, match.end(), " " if variable.spelling else "")),
            reach=(function.extent.start.line, function.extent.end.line),
        )


def scan(tree: Tree, units: list[Unit]) -> list[Declaration]:
    os.chdir(tree.build_folder)
    scanner = Scanner(tree)
    for unit in units:
        scanner.scan(Index.create().parse(unit.file, [*unit.flags, "-w"]).cursor)
    return scanner.found


def families(declarations: set[Declaration]) -> list[list[Declaration]]:
    leaders: dict[str, str] = {}

    def leader(key: str) -> str:
        while leaders.setdefault(key, key) != key:
            key = leaders[key]
        return key

    for declaration in declarations:
        for key in declaration.keys:
            leaders[leader(key)] = leader(declaration.keys[0])
    groups = defaultdict(list)
    for declaration in declarations:
        groups[leader(declaration.keys[0])].append(declaration)
    return list(groups.values())


def find(tree: Tree, left_out: Counter[str]) -> set[Site]:
    """Returns the sites in the project's own code. Overriders in its tests change along with them."""
    units = tree.units()
    tree.note(f"reading {len(units)} units")
    with ProcessPoolExecutor(JOBS) as pool:
        shares = pool.map(scan, repeat(tree), [units[n::JOBS] for n in range(JOBS)])
        declarations = {declaration for share in shares for declaration in share}
    own = set(tree.cpp_files(*tree.project.own))
    sites = set()
    for family in families(declarations):
        places = sorted({member.place for member in family if member.place})
        if places and not any(place.file in own for place in places):
            continue
        if obstacle := max(member.obstacle for member in family):
            left_out[obstacle] += 1
        else:
            sites.add(Site(tuple(places), min(m.type for m in family), min(m.function for m in family)))
    return sites
