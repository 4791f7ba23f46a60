// Model-written. Evaluates formulas on numbers, strings and matrices.
#include <iostream>

#include "mpParser.h"

int main() {
    mup::Value x(0.0), name("the name of a measurement"), matrix(4, 4, 1.5), vector(4, 2.0);
    const char* formulas[] = {"sin(x) * 2 + x^2 / (1 + abs(x))", "strlen(toupper(name) // \" in metres\") + x",
                              "matrix * matrix + matrix * x", "(matrix * vector - vector)' * vector",
                              "x > 10 ? sum(x, 1, 2) : max(x, 3)"};
    for (const char* formula : formulas) {
        mup::ParserX parser;
        parser.DefineVar("x", mup::Variable(&x));
        parser.DefineVar("name", mup::Variable(&name));
        parser.DefineVar("matrix", mup::Variable(&matrix));
        parser.DefineVar("vector", mup::Variable(&vector));
        parser.SetExpr(formula);
        for (int step = 0; step < 300; ++step) {
            x = step * 0.25;
            const mup::IValue& result = parser.Eval();
            if (step % 30 == 0) std::cout << result << '\n';
        }
    }
}
