#include "ui/text/vocabulary.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace ww {
namespace {

/// Words with spaces between them. `name*` stands for all longer words that begin so, and `name#`
/// for the name with any sizes after it: float4, float4x4.
class Words {
public:
    Words(std::initializer_list<std::string_view> lists) {
        for (const std::string_view list : lists) {
            for (const std::string_view word : split(list, ' ')) {
                if (word.ends_with('*'))
                    prefixes_.push_back(word.substr(0, word.size() - 1));
                else if (word.ends_with('#'))
                    sized_.insert(word.substr(0, word.size() - 1));
                else
                    exact_.insert(word);
            }
        }
    }

    bool has(std::string_view word) const {
        const size_t size = std::min(word.find_first_of("0123456789"), word.size());
        return exact_.contains(word) ||
               (sized_.contains(word.substr(0, size)) &&
                word.find_first_not_of("0123456789xfiuh", size) == word.npos) ||
               std::ranges::any_of(prefixes_, [&](std::string_view prefix) {
                   return word.size() > prefix.size() && word.starts_with(prefix);
               });
    }

private:
    std::set<std::string_view> exact_, sized_;
    std::vector<std::string_view> prefixes_;
};

struct Vocabulary {
    Words keywords, builtins;
};

constexpr std::string_view kControl =
    "break case const continue default else false for if return switch true while";
constexpr std::string_view kC = "bool# do double# float# int# struct uint# void volatile";
constexpr std::string_view kSystemC =
    "char# enum extern goto inline long# restrict short# signed size_t sizeof static typedef union "
    "unsigned";

const Vocabulary& vocabulary_of(Syntax syntax) {
    static const std::array<Vocabulary, 6> kAll{{
        {{kControl, kC, kSystemC,
          "alignas auto class constexpr delete namespace new nullptr operator private public "
          "reinterpret_cast static_cast template this typename using dim3 uint8_t uint16_t "
          "uint32_t "
          "uint64_t int8_t int16_t int32_t int64_t cl_* Vk*"},
         {"threadIdx blockIdx blockDim gridDim warpSize __* atomic* cuda* CL_* VK_* vkAllocate* "
          "vkBegin* "
          "vkBind* vkCmd* vkCreate* vkDestroy* vkDevice* vkEnd* vkEnumerate* vkFlush* vkFree* "
          "vkGet* "
          "vkInvalidate* vkMap* vkQueue* vkReset* vkUnmap* vkUpdate* vkWait* clBuild* clCreate* "
          "clEnqueue* "
          "clFinish clFlush clGet* clRelease* clRetain* clSet* clWait*"}},
        {{kControl, kC, kSystemC,
          "__kernel kernel __global global __local local __constant constant __private private "
          "half# "
          "uchar# ushort# ulong# event_t ptrdiff_t"},
         {"get_global_* get_local_* get_group_id get_num_* get_work_dim get_sub_group_* "
          "get_max_sub_group_size "
          "barrier mem_fence CLK_* atomic_* atom_* vload* vstore* convert_* as_* "
          "async_work_group_* "
          "sub_group_* work_group_* reqd_work_group_size"}},
        {{kControl, kC,
          "layout in out inout uniform buffer shared readonly writeonly coherent restrict "
          "precision highp "
          "mediump lowp vec# ivec# uvec# bvec# dvec# mat# dmat#"},
         {"gl_* barrier memoryBarrier memoryBarrier* groupMemoryBarrier atomic* subgroup* "
          "local_size_* "
          "binding push_constant constant_id std140 std430"}},
        {{kControl, kC,
          "half# in out inout static uniform groupshared cbuffer register typedef vector matrix "
          "Buffer "
          "RWBuffer StructuredBuffer RWStructuredBuffer ByteAddressBuffer RWByteAddressBuffer "
          "ConstantBuffer"},
         {"numthreads unroll SV_* Interlocked* Wave* GroupMemoryBarrier GroupMemoryBarrier* "
          "DeviceMemoryBarrier DeviceMemoryBarrier* AllMemoryBarrier AllMemoryBarrier*"}},
        {{kControl,
          "alias array atomic bool const_assert continuing enable f16 f32 fn function i32 let loop "
          "mat# "
          "override private ptr read read_write storage struct u32 uniform var vec# workgroup"},
         {"arrayLength atomic* subgroup* storageBarrier workgroupBarrier workgroupUniformLoad "
          "global_invocation_id local_invocation_id local_invocation_index workgroup_id "
          "num_workgroups"}},
        {{kControl,
          "async await catch class delete do export extends finally from function import in "
          "instanceof let "
          "new null of this throw try typeof undefined var yield"},
         {"navigator console Deno Math GPU* ArrayBuffer Float32Array Int32Array Uint32Array "
          "requestAdapter "
          "requestDevice create* beginComputePass setPipeline setBindGroup dispatchWorkgroups "
          "copyBufferToBuffer writeBuffer submit mapAsync getMappedRange getBindGroupLayout"}},
    }};
    return kAll.at(static_cast<size_t>(syntax));
}

}  // namespace

Token token_of_word(std::string_view word, Syntax syntax) {
    const Vocabulary& vocabulary = vocabulary_of(syntax);
    if (vocabulary.keywords.has(word) || (word.starts_with("__") && word.ends_with("__")))
        return Token::Keyword;
    return vocabulary.builtins.has(word) ? Token::Builtin : Token::Plain;
}

}  // namespace ww
