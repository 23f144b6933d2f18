// What a type probe asks the compiler. It is appended to a user's source, followed by a kernel that stores the answers.
//
// Clang prints "1 error generated." on standard error when a build fails, so these macros compile for any type. The
// built-ins are not OpenCL C, but they come with Clang, on which the drivers' compilers are built.

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLPROG_IS_FP16_TYPE(T, U) CLPROG_IS_TYPE(T, U)
#else
#define CLPROG_IS_FP16_TYPE(T, U) 0
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLPROG_IS_FP64_TYPE(T, U) CLPROG_IS_TYPE(T, U)
#else
#define CLPROG_IS_FP64_TYPE(T, U) 0
#endif

#define CLPROG_IS_TYPE(T, U) __builtin_types_compatible_p(T, U)

#define CLPROG_SIZE_OF(T) sizeof(*__builtin_choose_expr(CLPROG_IS_TYPE(T, void), (char*)0, (T*)0))

// 12 and 13 are GCC's type classes for a struct and a union.
#define CLPROG_IS_RECORD(object) (__builtin_classify_type(object) == 12 || __builtin_classify_type(object) == 13)

#define CLPROG_ELEMENT_TYPE(object) __typeof__(*__builtin_choose_expr(CLPROG_IS_RECORD(object), (void*)0, object))

// Declares `name` as T, or as void if T is an incomplete struct, for which sizeof would be an error. An extern object
// may have an incomplete type, and __builtin_object_size is then not a constant.
#define CLPROG_DECLARE_COMPLETE_TYPE(T, name)                                                                        \
    extern __typeof__(*__builtin_choose_expr(CLPROG_IS_RECORD(*(T*)0), (__constant T*)0,                             \
                                             (__constant char*)0)) name##_object;                                    \
    typedef __typeof__(*__builtin_choose_expr(__builtin_constant_p(__builtin_object_size(&name##_object, 0)), (T*)0, \
                                              (void*)0)) name
