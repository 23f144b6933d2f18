// Enlarges an image, and lets the device's sampler interpolate.
#include <clprog/clprog.hpp>
#include <cmath>
#include <iostream>
#include <vector>

using namespace clprog;

int main() try {
    if (!choose_device().properties().has_images) {
        std::cout << "skipped: the device has no images\n";
        return 77;
    }
    const Program program(R"(
        __kernel void enlarge(__read_only image2d_t in, sampler_t sampler, __write_only image2d_t out) {
            const int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(out, at, read_imagef(in, sampler, (convert_float2(at) + 0.5f) / 2));
        }
    )");
    Image2D<float> small(program.context(), 2, 1);
    Image2D<float> large(program.context(), 4, 2);
    small.upload(std::vector<float>{0, 8});
    program.declare("enlarge")(Grid{large.width(), large.height()}, small, Sampler{.filter = Filter::Linear}, large);

    const std::vector<float> pixels = large.to_vector();
    for (const float pixel : pixels) std::cout << pixel << ' ';
    std::cout << '\n';
    return std::abs(pixels[1] - 2) < 0.05F && std::abs(pixels[6] - 6) < 0.05F ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
