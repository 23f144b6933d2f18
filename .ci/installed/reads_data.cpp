#include <clprog/sas/data.hpp>

int main() { return clprog::sas::parse_data("0.1 5\n0.2 4\n").at(0).size() == 2 ? 0 : 1; }
