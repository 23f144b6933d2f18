// An existing OpenCL program hands one kernel to clprog, and keeps its queue and its buffer.
#include <clprog/clprog.hpp>
#include <clprog/native.hpp>
#include <iostream>
#include <vector>

using namespace clprog;

namespace {

void negate(cl_command_queue queue, cl_mem buffer) {
    const Program program("__kernel void negate(__global int* values) { values[get_global_id(0)] *= -1; }",
                          {.device = native::adopt(queue)});
    DeviceArray<int> values = native::adopt<int>(program.context(), buffer);
    program.declare("negate")(Grid{values.size()}, values);
}

}  // namespace

int main() try {
    cl_device_id device = native::device(choose_device("opencl"));
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    std::vector<int> values = {1, 2, 3};
    const std::size_t bytes = values.size() * sizeof(int);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values.data(), nullptr);

    negate(queue, buffer);

    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return values == std::vector{-1, -2, -3} ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
