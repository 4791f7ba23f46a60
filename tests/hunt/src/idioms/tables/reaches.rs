//! How a hazard gets at its object. `aim` fills a form's `$AIM`, and `touch` a hazard's `$TOUCH` or `$FAR`.

pub struct Reach {
    pub name: &'static str,
    pub definitions: &'static str,
    pub aim: &'static str,
    pub touch: &'static str,
}

const fn reach(name: &'static str, definitions: &'static str, aim: &'static str, touch: &'static str) -> Reach {
    Reach { name, definitions, aim, touch }
}

/// These work only where `$AIM` is in scope.
pub const NEAR: &[Reach] = &[
    reach("directly", "", "", "$ACT($TARGET);"),
    reach("helper", "static void helper($O& object) { $ACT(object); }", "", "helper($TARGET);"),
    reach("pointer", "", "$O* pointer = &$TARGET;", "$ACT(*pointer);"),
    reach("reference", "", "$O& alias = $TARGET;", "$ACT(alias);"),
    reach("lambda", "", "auto later = [&object = $TARGET] { $ACT(object); };", "later();"),
    reach(
        "other unit",
        "@header\nvoid helper($O* object);\n@other\nvoid helper($O* object) { $ACT(*object); }",
        "$O* pointer = &$TARGET;",
        "helper(pointer);",
    ),
    reach("handler", "", "$O* pointer = &$TARGET;", "try { fail(); } catch (int) { $ACT(*pointer); }"),
    reach(
        "destructor",
        "struct Toucher { $O* object; ~Toucher() { $ACT(*object); } };",
        "$O* pointer = &$TARGET;",
        "{ Toucher toucher{pointer}; }",
    ),
];

/// These work from any function.
pub const FAR: &[Reach] = &[
    reach("global pointer", "@header\ninline $O* aimed;", "aimed = &$TARGET;", "$ACT(*aimed);"),
    reach(
        "other unit's global",
        "@header
        void aim($O& object);
        void touch();
        @other
        static $O* aimed;
        void aim($O& object) { aimed = &object; }
        void touch() { $ACT(*aimed); }",
        "aim($TARGET);",
        "touch();",
    ),
    reach(
        "global callback",
        "@header\nstruct Hook {};\ninline std::function<void(Hook)> hook;",
        "hook = [&object = $TARGET](Hook) { $ACT(object); };",
        "hook(Hook());",
    ),
    reach(
        "virtual listener",
        "@header
        struct Listener { virtual void hear() {} };
        struct Toucher : Listener { $O* object = nullptr; void hear() override { $ACT(*object); } };
        inline Listener* listener;",
        "Toucher toucher;\ntoucher.object = &$TARGET;\nlistener = &toucher;",
        "listener->hear();",
    ),
    reach(
        "global in a handler",
        "@header\ninline $O* aimed;",
        "aimed = &$TARGET;",
        "try { fail(); } catch (int) { $ACT(*aimed); }",
    ),
    reach(
        "global in a destructor",
        "@header\ninline $O* aimed;\nstruct Toucher { ~Toucher() { $ACT(*aimed); } };",
        "aimed = &$TARGET;",
        "{ Toucher toucher; }",
    ),
];
