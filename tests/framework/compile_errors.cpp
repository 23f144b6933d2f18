// Each MISTAKE must stop the compiler with a message of ours. With none defined, the file compiles.
#include <clprog/clprog.hpp>
#include <vector>

using namespace clprog;

void call_with_mistake(const TypedKernel<ArgScalar<int>, ArgArray<float>, ArgLocalMemory<float>>& kernel) {
    std::vector<float> values(1);
    const Grid grid{1};
    kernel(grid, 1, values, 1);
#if defined(MISTAKE_element_type)
    std::vector<double> doubles(1);
    kernel(grid, 1, doubles, 1);
#elif defined(MISTAKE_const_output)
    kernel(grid, 1, std::as_const(values), 1);
#elif defined(MISTAKE_temporary_output)
    kernel(grid, 1, std::vector<float>(1), 1);
#elif defined(MISTAKE_pointer)
    kernel(grid, 1, values.data(), 1);
#elif defined(MISTAKE_bool)
    kernel(grid, true, values, 1);
#elif defined(MISTAKE_bool_array)
    ArgArray<bool>();
#elif defined(MISTAKE_fraction)
    kernel(grid, 2.9, values, 1);
#elif defined(MISTAKE_count)
    kernel(grid, 1, values);
#endif
}

#if defined(MISTAKE_const_view)
void fill(const clprog::DeviceArray<int>& array) { array.view().fill(1); }
#elif defined(MISTAKE_struct_namespace)
struct Body {
    float mass;
};
namespace elsewhere {
CLPROG_STRUCT(Body, mass);
}
#endif
