#include <cstdint>
#include <deque>

#include "helpers.hpp"

using namespace clprog;

namespace {

const char* const image_kernels = R"(
constant sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP_TO_EDGE;
float4 pixel(read_only image2d_t image, int2 at) { return read_imagef(image, nearest, at); }

kernel void flip(read_only image2d_t in, write_only image2d_t out) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at.yx, pixel(in, at));
}
kernel void sample(read_only image3d_t in, sampler_t sampler, float4 at, global float* out) {
    out[0] = read_imagef(in, sampler, at).x;
}
kernel void plain(global int* sampler) { sampler[0] = 1; }
)";

using Pixel = Vector<float, 4>;
using Bytes = Vector<std::uint8_t, 4>;

}  // namespace

#define REQUIRE_IMAGES() \
    if (!choose_device().properties().has_images) SKIP_TEST("the device has no images")

TEST_CASE("a kernel reads one image and writes another") {
    REQUIRE_IMAGES();
    const Program program = build(image_kernels);
    Image2D<Bytes> in(program.context(), 2, 1, {.normalized = true});
    Image2D<Pixel> out(program.context(), 1, 2);
    CHECK(out.to_vector() == std::vector<Pixel>(2));
    CHECK(program.context().statistics().live_bytes == 40);

    in.upload(std::deque<Bytes>{{0, 255, 0, 0}, {255, 0, 0, 255}});
    const Stream stream(program.context());
    program.declare("flip", ArgImage<Bytes>(), ArgImage<Pixel, Access::Write>()).on(stream)(Grid{2, 1}, in, out);
    std::deque<Pixel> pixels(2);
    out.download(pixels);
    CHECK(pixels == std::deque<Pixel>{{0, 1, 0, 0}, {1, 0, 0, 1}});
}

TEST_CASE("a sampler decides what lies between and beyond the pixels") {
    REQUIRE_IMAGES();
    const Program program = build(image_kernels);
    Image3D<float> volume(program.context(), 2, 2, 2);
    volume.upload(counting<float>(8, 1));
    const auto sample =
        program.declare("sample", ArgImage<float>(), ArgSampler(), ArgScalar<Pixel>(), ArgArray<float>());
    const auto at = [&](const Sampler& sampler, const Pixel& place) {
        Floats out(1);
        sample(Grid{1}, volume, sampler, place, out);
        return out[0];
    };
    CHECK(at({}, {1.5F, 0.5F, 1.5F, 0}) == 6);
    CHECK(at({}, {9, 9, 9, 0}) == 8);
    CHECK(at({.addressing = Addressing::Clamp}, {9, 9, 9, 0}) == 0);
    CHECK(at({.addressing = Addressing::Repeat, .normalized_coordinates = true}, {1.75F, 0.25F, 0.25F, 0}) == 2);
    CHECK_THAT(at({.filter = Filter::Linear}, {1, 1, 1, 0}), WithinAbs(4.5, 0.02));
    CHECK_REFUSED(at({.addressing = Addressing::Repeat}, {}), ArgumentError, "\"sampler\"", "normalized_coordinates");
}

TEST_CASE("what is no fitting image is refused") {
    REQUIRE_IMAGES();
    const Program program = build(image_kernels);
    const Context context = program.context();
    CHECK_REFUSED(Image2D<double>(context, 1, 1), ArgumentError, "double");
    CHECK_REFUSED(Image2D<float>(context, 1, 1, {.normalized = true}), ArgumentError, "normalized");
    CHECK_REFUSED(Image2D<float>(context, 0, 1), ArgumentError, "0 x 1");
    CHECK_REFUSED(Image3D<float>(context, 1, 1, SIZE_MAX), DeviceError, "exceeds");

    Image2D<float> image(context, 2, 2);
    Image3D<float> volume(context, 2, 2, 2);
    Image2D<float> foreign(new_context(), 2, 2);
    const Kernel flip = program.declare("flip");
    CHECK_REFUSED(image.upload(Floats(3)), ArgumentError, "4 pixels", "has 3");
    CHECK_REFUSED(flip(Grid{1}, Floats(4), image), ArgumentError, "\"in\"", "an image", "an array");
    CHECK_REFUSED(flip(Grid{1}, volume, image), ArgumentError, "image2d_t", "image3d_t");
    CHECK_REFUSED(flip(Grid{1}, image, std::as_const(image)), ArgumentError, "\"out\"", "const");
    CHECK_REFUSED(flip(Grid{1}, foreign, image), ArgumentError, "another context");
    CHECK_REFUSED(program.declare("plain")(Grid{1}, image), ArgumentError, "an image");
    CHECK_REFUSED(program.declare("flip", named("in", ArgImage<int>()))(Grid{1}, image, image), ArgumentError, "int",
                  "float");
    CHECK_REFUSED(program.declare("flip", named("out", ArgImage<float>())), DeclarationError, "__write_only");
    CHECK_REFUSED(build("kernel void line(read_only image1d_t in) {}").declare("line"), DeclarationError, "native.hpp");
}

TEST_CASE("uses of images that OpenCL leaves undefined are refused") {
    REQUIRE_IMAGES();
    const Program program = build(std::string(image_kernels) + R"(
        kernel void mixed(image2d_t table, image2d_t index, sampler_t smooth, global float* out) {
            out[0] = read_imagef(table, smooth, (float2)(0.5f)).x + read_imageui(index, nearest, (int2)(0)).x;
        })");
    const Context context = program.context();
    Image2D<Pixel> image(context, 1, 1);
    const Kernel flip = program.declare("flip");
    CHECK_REFUSED(flip(Grid{1}, image, image), ArgumentError, "\"out\"", "same image as \"in\"");
    flip.upload("in", image);
    CHECK_REFUSED(flip(Grid{1}, keep, image), ArgumentError, "same image");

    const Kernel mixed = program.declare("mixed");
    const Sampler linear{.filter = Filter::Linear};
    Image2D<Bytes> integers(context, 1, 1);
    Image2D<Bytes> fractions(context, 1, 1, {.normalized = true});
    integers.upload(std::vector<Bytes>{{7, 0, 0, 0}});
    Floats out(1);
    CHECK_REFUSED(mixed(Grid{1}, integers, integers, linear, out), ArgumentError, "\"smooth\"", "Filter::Linear");
    mixed(Grid{1}, fractions, integers, linear, out);
    CHECK(out[0] == 7);
}

TEST_CASE("a typedef of an image or a sampler is declared as what it stands for") {
    REQUIRE_IMAGES();
    const Program program = build(R"(
        typedef image2d_t Picture;
        typedef Picture Input;
        typedef image3d_t Volume;
        typedef sampler_t Lookup;
        typedef float Real;
        kernel void look_up(Input in, Lookup lookup, global float* out) { *out = read_imagef(in, lookup, (int2)(0)).y; }
        kernel void scale(Input in, sampler_t lookup, Real by, write_only image2d_t out, Volume unused) {
            write_imagef(out, (int2)(0), by * read_imagef(in, lookup, (int2)(0)));
        })");
    const auto declare_kernel = [&] {
        return program.declare("scale", ArgImage<Pixel>(), ArgSampler(), ArgScalar<float>(2),
                               ArgImage<Pixel, Access::Write>(), ArgImage<Pixel>());
    };
    if (on_pocl()) {
        CHECK_REFUSED(declare_kernel(), DeclarationError, "\"unused\"", "write image3d_t in place of Volume");
        CHECK_REFUSED(program.declare("look_up"), DeclarationError, "\"lookup\"", "write sampler_t in place of Lookup");
        CHECK_REFUSED(build("typedef write_only image2d_t Output; kernel void k(Output out) {}").declare("k"),
                      DeclarationError, "write image2d_t in place of Output");
        return;
    }
    Image2D<Pixel> in(program.context(), 1, 1);
    Image2D<Pixel> out(program.context(), 1, 1);
    const Image3D<Pixel> volume(program.context(), 2, 2, 2);
    in.upload(std::vector<Pixel>{{1, 2, 3, 4}});
    const auto scale = declare_kernel();
    scale(Grid{1}, in, Sampler{}, keep, out, volume);
    CHECK(out.to_vector() == std::vector<Pixel>{{2, 4, 6, 8}});
    CHECK_REFUSED(scale(Grid{1}, in, keep, keep, out, in), ArgumentError, "\"unused\"", "expected an image3d_t");

    Floats value(1);
    program.declare("look_up", ArgImage<Pixel>(), ArgSampler(), ArgArray<float>())(Grid{1}, in, Sampler{}, value);
    CHECK(value[0] == 2);
}
