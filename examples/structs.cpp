// Has a host struct checked against the kernel's, member by member.
#include <clprog/clprog.hpp>
#include <iostream>
#include <vector>

using namespace clprog;

struct Body {
    Vector<float, 3> position;
    float mass;
    int id;
};
CLPROG_STRUCT(Body, position, mass, id);

// The same size, but two members have changed places.
struct OldBody {
    Vector<float, 3> position;
    int id;
    float mass;
};
CLPROG_STRUCT(OldBody, position, id, mass);

int main() try {
    const Program program(R"(
        typedef struct { float3 position; float mass; int id; } Body;
        __kernel void push(float3 impulse, __global Body* bodies) {
            __global Body* body = bodies + get_global_id(0);
            body->position += impulse / body->mass;
        }
    )");
    std::vector<Body> bodies = {{.position = {0, 0, 1}, .mass = 2, .id = 7}};
    program.declare("push", ArgScalar<Vector<float, 3>>({0, 0, 4}), ArgArray<Body>())(Grid{1}, keep, bodies);

    try {
        program.declare("push", ArgScalar<Vector<float, 3>>(), ArgArray<OldBody>());
        return 1;
    } catch (const DeclarationError& error) {
        std::cout << error.what() << '\n';
    }
    return bodies[0].position[2] == 3 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
