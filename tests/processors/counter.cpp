// A plugin for QEMU that counts the ARM instructions that a program executes. At each `getppid` it
// writes two running totals to stderr: all instructions, and those that compute on vectors.
#include <cstdint>
#include <cstdio>
#include <cstring>

// Debian ships no header for plugins, so this declares what it uses of QEMU 7's interface.
extern "C" {
struct Block;
struct Instruction;
void qemu_plugin_register_vcpu_tb_trans_cb(std::uint64_t id, void (*)(std::uint64_t, Block*));
void qemu_plugin_register_vcpu_tb_exec_cb(Block*, void (*)(unsigned, void*), int flags, void* data);
void qemu_plugin_register_vcpu_syscall_ret_cb(std::uint64_t id,
                                              void (*)(std::uint64_t, unsigned, std::int64_t,
                                                       std::int64_t));
std::size_t qemu_plugin_tb_n_insns(const Block*);
Instruction* qemu_plugin_tb_get_insn(const Block*, std::size_t index);
const void* qemu_plugin_insn_data(const Instruction*);

int qemu_plugin_version = 1;
}

namespace {

constexpr std::int64_t kGetppid = 173;

struct Counts {
  unsigned long long all = 0, on_vectors = 0;
} total;

// Advanced SIMD has a clear top bit, and 0111 in bits 28 to 25. That leaves out loads and stores.
bool computes_on_vectors(const Instruction* instruction) {
  std::uint32_t word;
  std::memcpy(&word, qemu_plugin_insn_data(instruction), sizeof word);
  return (word & 0x9E000000) == 0x0E000000;
}

void add_block(unsigned, void* counts) {
  total.all += static_cast<Counts*>(counts)->all;
  total.on_vectors += static_cast<Counts*>(counts)->on_vectors;
}

void measure_block(std::uint64_t, Block* block) {
  // QEMU may run the block until the program ends, so this is never freed.
  auto* counts = new Counts{qemu_plugin_tb_n_insns(block)};
  for (std::size_t n = 0; n < counts->all; ++n) {
    counts->on_vectors += computes_on_vectors(qemu_plugin_tb_get_insn(block, n));
  }
  qemu_plugin_register_vcpu_tb_exec_cb(block, add_block, 0, counts);
}

void report(std::uint64_t, unsigned, std::int64_t system_call, std::int64_t) {
  if (system_call == kGetppid) std::fprintf(stderr, "%llu %llu\n", total.all, total.on_vectors);
}

}  // namespace

extern "C" int qemu_plugin_install(std::uint64_t id, const void*, int, char**) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, measure_block);
  qemu_plugin_register_vcpu_syscall_ret_cb(id, report);
  return 0;
}
