// Finds a kernel's mistake with the checking mode. CLPROG_CHECK=1 does the same for a program that does not ask.
#include <clprog/clprog.hpp>
#include <iostream>
#include <vector>

using namespace clprog;

int main() try {
    const Program program("__kernel void number(__global int* out) { out[get_global_id(0)] = get_global_id(0); }",
                          {.checked = true});
    const auto number = program.declare("number", ArgArray<int, Access::Write>());

    std::vector<int> out(100);
    try {
        number(Grid{out.size()}.local(64).round_up(), out);  // 128 work-items, and the kernel does not test its index
        return 1;
    } catch (const ArgumentError& error) {
        std::cout << error.what() << '\n';
    }
    number(Grid{out.size()}, out);
    return out.back() == 99 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
