#include <clprog/native.hpp>

#include "helpers.hpp"

using namespace clprog;

namespace {

/// What an existing OpenCL program has.
struct Owner {
    cl_device_id device = native::device(choose_device());
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    std::size_t aligned = choose_device().properties().view_alignment;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 3 * aligned, nullptr, nullptr);

    ~Owner() {
        clReleaseMemObject(buffer);
        clReleaseCommandQueue(queue);
        clReleaseContext(context);
    }
};

}  // namespace

TEST_CASE("an adopted queue and buffer stay their owner's, and work in order with its commands") {
    if (!on_opencl()) SKIP_TEST("the device is not OpenCL's");
    const Owner owner;
    const std::size_t stride = owner.aligned / sizeof(float);
    Floats values(3 * stride, 1);
    REQUIRE(clEnqueueWriteBuffer(owner.queue, owner.buffer, CL_FALSE, 0, 3 * owner.aligned, values.data(), 0, nullptr,
                                 nullptr) == CL_SUCCESS);
    {
        const Program program(basic_kernels, {.device = native::adopt(owner.queue)});
        CHECK(native::context(program.context()) == owner.context);
        CHECK(program.device() == choose_device());
        DeviceArray<float> array = native::adopt<float>(program.context(), owner.buffer);
        declare_scale(program)(Grid{1}, 2, array);
        CHECK_REFUSED(array.resize(array.size() + 1), ArgumentError, "adopted", "grow");
        CHECK(program.context().statistics().live_bytes == 0);

        // A view of a sub-buffer.
        const cl_buffer_region region{owner.aligned, 2 * owner.aligned};
        cl_mem part = clCreateSubBuffer(owner.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
        declare_scale(program)(Grid{1}, 3, native::adopt<float>(program.context(), part).view(stride, 1));
        clReleaseMemObject(part);
    }
    REQUIRE(clEnqueueReadBuffer(owner.queue, owner.buffer, CL_TRUE, 0, 3 * owner.aligned, values.data(), 0, nullptr,
                                nullptr) == CL_SUCCESS);
    CHECK(Floats{values[0], values[stride], values[2 * stride]} == Floats{2, 1, 3});
}

TEST_CASE("what cannot be adopted is refused") {
    if (!on_opencl()) SKIP_TEST("the device is not OpenCL's");
    struct Seven {
        char bytes[7];
    };
    const Owner owner;
    CHECK_REFUSED((void)native::adopt(nullptr), ArgumentError, "queue");
    CHECK_REFUSED((void)native::adopt<int>(new_context(), owner.buffer), ArgumentError, "another OpenCL context");
    CHECK_REFUSED((void)native::adopt<Seven>(native::adopt(owner.queue), owner.buffer), ArgumentError, "7 bytes");
    CHECK_REFUSED((void)native::adopt_cuda_stream(choose_device(), nullptr), DeviceError, "cuda");

    cl_command_queue unordered =
        clCreateCommandQueue(owner.context, owner.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
    if (unordered == nullptr) SKIP_TEST("the device has no queues that run out of order");
    CHECK_REFUSED((void)native::adopt(unordered), ArgumentError, "out of order");
    clReleaseCommandQueue(unordered);
}
