#include <clprog/sas/data.hpp>

int main(int argc, char** argv) { return argc == 2 && clprog::sas::read_data(argv[1]).at(0).size() > 0 ? 0 : 1; }
