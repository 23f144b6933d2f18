// What is particular to CUDA. For the rest, run the framework's tests with CLPROG_DEVICE=cuda.
#include <clprog/clprog.hpp>
#include <clprog/native.hpp>
#include <numeric>
#include <thread>

#include "cuda/runtime/driver.hpp"
#include "support/catch.hpp"

using namespace clprog;

namespace {

struct TestDriver : cuda::Driver {
    CLPROG_IMPORT(current_context, cuCtxGetCurrent);
    CLPROG_IMPORT(granularity, cuMemGetAllocationGranularity);
    CLPROG_IMPORT(reserve_addresses, cuMemAddressReserve);
    CLPROG_IMPORT(free_addresses, cuMemAddressFree);
    CLPROG_IMPORT(create_memory, cuMemCreate);
    CLPROG_IMPORT(release_memory, cuMemRelease);
    CLPROG_IMPORT(map, cuMemMap);
    CLPROG_IMPORT(unmap, cuMemUnmap);
    CLPROG_IMPORT(set_access, cuMemSetAccess);
};

bool has_cuda() {
    return std::ranges::any_of(devices(), [](const Device& device) { return device.properties().backend == "cuda"; });
}

Program on_cuda(const std::string& source) { return Program(source, {.device = "cuda"}); }

const char* const count_up = "kernel void count(global int* out) { out[get_global_id(0)] += get_global_id(0); }";

}  // namespace

#define REQUIRE_CUDA() \
    if (!has_cuda()) SKIP_TEST("there is no CUDA device")

TEST_CASE("A CUDA device is chosen by name and by number") {
    REQUIRE_CUDA();
    CHECK(choose_device("cuda:0").id() == "cuda:0");
    CHECK(choose_device("cuda").is_gpu());
    CHECK(choose_device("cuda").supports(Precision::Half));
    CHECK_THROWS_WITH(choose_device("cuda:999"), ContainsSubstring("cuda:0"));
}

TEST_CASE("Other CUDA code shares our memory, and keeps its own current context") {
    REQUIRE_CUDA();
    const TestDriver driver;
    const Program program(count_up, {.device = "cuda:0"});
    DeviceArray<int> array(program.context(), 4);
    program.declare("count")(Grid{4}, array);
    program.context().finish();

    CUcontext context = nullptr;
    REQUIRE(driver.current_context(&context) == CUDA_SUCCESS);
    CHECK(context == nullptr);

    std::vector<int> values(4);
    REQUIRE(driver.retain_context(&context, 0) == CUDA_SUCCESS);
    REQUIRE(driver.push_context(context) == CUDA_SUCCESS);
    auto* const stream = static_cast<CUstream>(native::cuda_stream(program.context()));
    CHECK(driver.copy_to_host(values.data(), reinterpret_cast<CUdeviceptr>(native::cuda_pointer(array)), 16, stream) ==
          CUDA_SUCCESS);
    CHECK(driver.wait_for_stream(stream) == CUDA_SUCCESS);
    driver.pop_context(&context);
    driver.release_context(0);
    CHECK(values == std::vector{0, 1, 2, 3});
}

TEST_CASE("Readbacks of every size arrive, from any thread") {
    REQUIRE_CUDA();
    const Program program = on_cuda(count_up);
    const std::array<std::size_t, 5> sizes = {1, 1009, 16'385, 1'000'000, 5'000'000};
    std::array<int, sizes.size()> wrong = {};
    {
        std::vector<std::jthread> threads;
        threads.reserve(sizes.size());
        for (std::size_t t = 0; t < sizes.size(); ++t) {
            threads.emplace_back([&, t] {
                const Kernel count = program.declare("count");
                std::vector<int> expected(sizes[t]);
                for (int round = 0; round < 6; ++round) {
                    std::vector<int> values(sizes[t], round);
                    if (round % 2 == 0) count(Grid{sizes[t]}, values);
                    if (round % 2 == 1) count.async(Grid{sizes[t]}, values).wait();
                    std::iota(expected.begin(), expected.end(), round);
                    if (values != expected) ++wrong[t];
                }
            });
        }
    }
    CHECK(wrong == decltype(wrong){});
}

TEST_CASE("Local arguments may fill local memory") {
    REQUIRE_CUDA();
    const Program program = on_cuda(R"(
        kernel void fill(local char* small, local char* large, int last, global int* out) {
            small[0] = 1, large[0] = 2, large[last] = 4;
            barrier(CLK_LOCAL_MEM_FENCE);
            *out = small[0] + large[0] + large[last];
        })");
    const std::size_t rest = program.device().properties().local_memory - 1;
    std::vector<int> out(1);
    program.declare("fill")(Grid{1}.local(1), 1, rest, rest - 1, out);
    CHECK(out[0] == 7);
}

TEST_CASE("A grid beyond CUDA's limit is an error with both numbers") {
    REQUIRE_CUDA();
    const Kernel idle = on_cuda("kernel void idle() {}").declare("idle");
    CHECK_THROWS_WITH(idle(Grid{1, 70'000}.local(1, 1)), ContainsSubstring("70000") && ContainsSubstring("65535"));
    CHECK_NOTHROW(idle(Grid{1, 70'000}));
}

TEST_CASE("Only the kernels with images are refused") {
    REQUIRE_CUDA();
    const Program program = on_cuda(std::string(count_up) + "kernel void show(read_only image2d_t in) {}");
    std::vector<int> out(2);
    program.declare("count")(Grid{2}, out);
    CHECK(out[1] == 1);
    CHECK_THROWS_WITH(program.declare("show"), ContainsSubstring("\"show\" uses images"));
    CHECK_THROWS_WITH(Image2D<float>(program.context(), 1, 1), ContainsSubstring("no images"));
}

TEST_CASE("A CUDA stream and pointer are adopted") {
    REQUIRE_CUDA();
    const Context owner(choose_device("cuda"));
    DeviceArray<int> owned(owner, std::vector{10, 20, 30});
    auto* const pointer = static_cast<int*>(native::cuda_pointer(owned));
    {
        const Program program(count_up,
                              {.device = native::adopt_cuda_stream(owner.device(), native::cuda_stream(owner))});
        DeviceArray<int> array = native::adopt_cuda_pointer(program.context(), pointer + 1, 2);
        program.declare("count")(Grid{2}, array);
        CHECK_THROWS_AS(native::adopt_cuda_pointer(program.context(), pointer, 1 << 28), ArgumentError);
    }
    CHECK(owned.to_vector() == std::vector{10, 20, 31});
}

TEST_CASE("Memory that was mapped in pieces is adopted as far as it is mapped") {
    REQUIRE_CUDA();
    const TestDriver driver;
    const Context context(choose_device("cuda:0"));
    CUmemAllocationProp properties = {};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    std::size_t piece = 0;
    CUdeviceptr start = 0;
    REQUIRE(driver.granularity(&piece, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM) == CUDA_SUCCESS);
    REQUIRE(driver.reserve_addresses(&start, 3 * piece, 0, 0, 0) == CUDA_SUCCESS);
    for (const CUdeviceptr address : {start, start + piece}) {
        CUmemGenericAllocationHandle memory = 0;
        REQUIRE(driver.create_memory(&memory, piece, &properties, 0) == CUDA_SUCCESS);
        REQUIRE(driver.map(address, piece, 0, memory, 0) == CUDA_SUCCESS);
        driver.release_memory(memory);
    }
    const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    REQUIRE(driver.set_access(start, 2 * piece, &access, 1) == CUDA_SUCCESS);

    auto* const bytes = reinterpret_cast<char*>(start);  // NOLINT(performance-no-int-to-ptr)
    DeviceArray<char> array = native::adopt_cuda_pointer(context, bytes, 2 * piece);
    array.fill(7);
    CHECK(array.view(piece - 1, 2).to_vector() == std::vector<char>{7, 7});
    CHECK_THROWS_AS(native::adopt_cuda_pointer(context, bytes, 2 * piece + 1), ArgumentError);
    driver.unmap(start, 2 * piece);
    driver.free_addresses(start, 3 * piece);
}
