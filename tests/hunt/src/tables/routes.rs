//! The code that a pointer goes through, on its way into a carrier or out of it.
//!
//! A route runs `$BODY` as a function that returns `$R`. `$PARAMS` declares its parameters, `$GENERIC` does so with
//! `auto&&`, `$NAMES` lists them, and `$ARGS` is what the caller passes. With no `$ARGS` the body names those itself.

use super::Hold;
use crate::project::File::{self, Cases, LibraryHeader, LibraryUnit, OtherHeader, OtherUnit};

pub struct Route {
    pub name: &'static str,
    pub definitions: &'static [(File, &'static str)],
    pub call: &'static str,
    pub hold: Hold,
}

impl Route {
    pub fn is_direct(&self) -> bool {
        self.call.is_empty()
    }

    pub fn writes_to(&self, file: File) -> bool {
        self.definitions.iter().any(|definition| definition.0 == file)
    }
}

const fn route(name: &'static str, call: &'static str, definitions: &'static [(File, &'static str)]) -> Route {
    Route { name, definitions, call, hold: Hold::UntilLastUse }
}

pub const DIRECT: &Route = &route("direct", "", &[]);

pub const LIBRARY: &Route =
    &route("library", "$N($ARGS)", &[(LibraryHeader, "$R $N($PARAMS);"), (LibraryUnit, "$R $N($PARAMS) {\n$BODY\n}")]);

pub const ROUTES: &[&Route] = &[
    DIRECT,
    LIBRARY,
    &route("helper", "$N($ARGS)", &[(Cases, "static $R $N($PARAMS) {\n$BODY\n}")]),
    &route(
        "helper defined later",
        "$N($ARGS)",
        &[(
            Cases,
            "static $R $N_inner($PARAMS);
            static $R $N($PARAMS) { return $N_inner($NAMES); }
            static $R $N_inner($PARAMS) {\n$BODY\n}",
        )],
    ),
    &route(
        "recursion",
        "$N(2, $ARGS)",
        &[(Cases, "static $R $N(int depth, $PARAMS) {\nif (depth > 0) return $N(depth - 1, $NAMES);\n$BODY\n}")],
    ),
    &route("function object", "$N{}($ARGS)", &[(Cases, "struct $N {\n$R operator()($PARAMS) const {\n$BODY\n}\n};")]),
    &route("lambda", "[]($PARAMS) -> $R {\n$BODY\n}($ARGS)", &[]),
    &route("generic lambda", "[]($GENERIC) -> $R {\n$BODY\n}($ARGS)", &[]),
    &route("capturing lambda", "[&]() -> $R {\n$BODY\n}()", &[]),
    &route("std::invoke", "std::invoke([]($PARAMS) -> $R {\n$BODY\n}, $ARGS)", &[]),
    &route("template", "$N($ARGS)", &[(Cases, "static $R $N($GENERIC) {\n$BODY\n}")]),
    &route(
        "forwarding template",
        "$N($ARGS)",
        &[(
            Cases,
            "static $R $N_inner($PARAMS) {\n$BODY\n}
            template <class... All> static $R $N(All&&... all) { return $N_inner(std::forward<All>(all)...); }",
        )],
    ),
    &route(
        "virtual",
        "static_cast<$N_base&&>($N()).run($ARGS)",
        &[(
            Cases,
            "struct $N_base { virtual $R run($PARAMS) = 0; };
            struct $N : $N_base {\n$R run($PARAMS) override {\n$BODY\n}\n};",
        )],
    ),
    &route("other unit", "$N($ARGS)", &[(OtherHeader, "$R $N($PARAMS);"), (OtherUnit, "$R $N($PARAMS) {\n$BODY\n}")]),
    &route(
        "virtual in other unit",
        "$N_instance().run($ARGS)",
        &[
            (OtherHeader, "struct $N_base { virtual $R run($PARAMS) = 0; };\n$N_base& $N_instance();"),
            (
                OtherUnit,
                "struct $N : $N_base {\n$R run($PARAMS) override {\n$BODY\n}\n};
                $N_base& $N_instance() { static $N instance; return instance; }",
            ),
        ],
    ),
    &route("inline in header", "$N($ARGS)", &[(OtherHeader, "inline $R $N($PARAMS) {\n$BODY\n}")]),
    &Route {
        hold: Hold::ForGood,
        ..route(
            "function pointer",
            "$N_pointer($ARGS)",
            &[(Cases, "static $R $N($PARAMS) {\n$BODY\n}\nstatic auto $N_pointer = &$N;")],
        )
    },
];
