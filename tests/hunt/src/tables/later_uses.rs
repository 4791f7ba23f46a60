//! Control flow that runs the expression `$USE` once, after the statement `$FIRST`.

use super::Hold;

pub struct LaterUse {
    pub name: &'static str,
    pub code: &'static str,
    pub hold: Hold,
}

const fn later(name: &'static str, code: &'static str) -> LaterUse {
    LaterUse { name, code, hold: Hold::UntilLastUse }
}

const fn escaping(name: &'static str, code: &'static str) -> LaterUse {
    LaterUse { name, code, hold: Hold::ForGood }
}

pub const LATER_USES: &[LaterUse] = &[
    later("next statement", "$FIRST\n$USE;"),
    later("branch", "$FIRST\nif (always()) $USE;"),
    later("after a branch", "if (always()) {\n$FIRST\n}\n$USE;"),
    later("short circuit", "$FIRST\nalways() && ($USE, true);"),
    later("conditional operator", "$FIRST\nalways() ? $USE : void();"),
    later("loop body", "$FIRST\nfor (int round = 0; round < 2; ++round) {\nif (round == 0) continue;\n$USE;\n}"),
    later("loop step", "$FIRST\nfor (int round = 0; round < 1; $USE) ++round;"),
    later("loop condition", "$FIRST\ndo {\n} while (($USE, !always()));"),
    later("after break", "for (;;) {\n$FIRST\nbreak;\n}\n$USE;"),
    // libclang shows nothing of these two initialisers, so all that a name there reaches is unknown.
    escaping("range-for initialiser", "$FIRST\nfor ($USE; int round : {1}) always();"),
    escaping("switch initialiser", "$FIRST\nswitch ($USE; 0) { default: break; }"),
    later("fall through", "switch (int(always())) {\ncase 1:\n$FIRST\n[[fallthrough]];\ndefault:\n$USE;\n}"),
    later("goto backwards", "goto first;\nsecond:\n$USE;\ngoto done;\nfirst:\n$FIRST\ngoto second;\ndone:;"),
    later("macro argument", "$FIRST\nEVALUATE($USE);"),
    later("handler", "try {\n$FIRST\nfail();\n} catch (int) {\n$USE;\n}"),
    later("outer handler", "try {\ntry {\n$FIRST\nfail();\n} catch (char) {\n}\n} catch (...) {\n$USE;\n}"),
    later("lambda made earlier", "auto later = [&] { $USE; };\n$FIRST\nlater();"),
    later("std::function made earlier", "std::function<void()> later = [&] { $USE; };\n$FIRST\nlater();"),
    later("algorithm's callback", "$FIRST\nint once[1] = {};\nstd::for_each(once, once + 1, [&](int) { $USE; });"),
    later("scope guard", "Finally guard{[&] { $USE; }};\n$FIRST"),
    later("guard while unwinding", "try {\nFinally guard{[&] { $USE; }};\n$FIRST\nfail();\n} catch (int) {\n}"),
    later("temporary's destructor", "$FIRST\nFinally{[&] { $USE; }};"),
    later("extended temporary", "const auto& guard = Finally{[&] { $USE; }};\n$FIRST"),
    later(
        "deleter",
        "auto last = [&](int*) { $USE; };
        int token;
        std::unique_ptr<int, decltype(last)> guard(&token, last);
        $FIRST",
    ),
    escaping("library's callback", "library::Timer timer([&] { $USE; });\n$FIRST\ntimer.fire();"),
    escaping(
        "waiting thread",
        "std::mutex gate;
        gate.lock();
        std::thread waiter(std::function<void()>([&] { std::lock_guard pass(gate); $USE; }));
        $FIRST
        gate.unlock();
        waiter.join();",
    ),
];
