# make          builds build/clgrade; it never installs anything
# make test     installs what is missing, then runs the tests, also under ASan and UBSan
# make demo     installs what is missing, then grades a small class
# make install  honours PREFIX and DESTDIR, and brings COURSE's kit; make deb packs the same
# make test-services  tests with Slurm, git servers, Chromium and a full disk; needs root
# make test-container  tests the README on Debian 12 and 13, the package, the platforms and arm64; needs root
# make test-programs  runs OpenCL programs and test suites from Debian under clgrade run
# make test-gpu  grades classes of git repositories on a real GPU
# make bench    prints the course's GPU times, and times the sanitizer, check and grade beside peers
# make bench-gpu  holds timings, counts and forecasts against an NVIDIA GPU
# make measure-gpu     stores a GPU's rates, and the times of the forecast's test kernels on it
# make bench-forecast  compares forecasts with the stored times; it needs no GPU

BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
COURSE ?= .
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += --no-print-directory -j$(shell nproc)
endif

# The sanitizer links PoCL's built-in functions, so it must use PoCL's version of LLVM.
LLVM_VERSION ?= $(shell scripts/llvm-version)
LLVM_VERSION := $(LLVM_VERSION)
LLVM_ROOT ?= /usr/lib/llvm-$(LLVM_VERSION)
# SYSROOT is the target's system, when cross-compiling.
on_target = $(patsubst $(SYSROOT)%,%,$(firstword $(wildcard $(addprefix $(SYSROOT),$(1)))))
CLANG_HEADERS := $(call on_target,$(LLVM_ROOT)/lib/clang/*/include)
BUILTINS := $(call on_target,/usr/share/pocl/kernel-*-sse2.bc /usr/share/pocl/kernel-*.bc)

PACKAGES := glib-2.0 jansson yaml-0.1 libgit2 libarchive libseccomp OpenCL
LIBRARY_CFLAGS ?= $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null)) \
	-isystem $(SYSROOT)$(LLVM_ROOT)/include
LIBRARIES ?= $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lcsv \
	-L$(SYSROOT)$(LLVM_ROOT)/lib -lLLVM-$(LLVM_VERSION)
CHECK_LIBRARIES ?= $(shell pkg-config --libs check 2>/dev/null)

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wvla -Wwrite-strings -Wno-missing-field-initializers
# gnu2x is GCC 13's name for C23, and later compilers accept it.
COMPILE := -std=gnu2x -D_GNU_SOURCE -fno-strict-aliasing -Igrader -Igrader/include -Itests $(LIBRARY_CFLAGS) $(WARNINGS) \
	-DCLGRADE_CLANG='"$(LLVM_ROOT)/bin/clang"' -DCLGRADE_CLANG_HEADERS='"$(CLANG_HEADERS)"' \
	-DCLGRADE_BUILTINS='"$(BUILTINS)"'
# Each program loads only the libraries that it calls. Harnesses call back into clgrade.
LINK_FLAGS := $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -Wl,--export-dynamic-symbol='clg_*'
LINK = $(CC) $(LINK_FLAGS) -o $@ $^ $(LIBRARIES) -lm
# The sanitizer starts 15 ms sooner with only the parts of LLVM that it uses. It gets the shared
# library where the archives are missing or do not link, and with `make LLVM_ARCHIVES=`.
LLVM_ARCHIVES ?= $(if $(SYSROOT),,$(shell $(LLVM_ROOT)/bin/llvm-config --link-static --libfiles \
	orcjit nativecodegen passes irreader linker 2>/dev/null))
LINK_STATIC_LLVM = $(CC) $(LINK_FLAGS) -Wl,--gc-sections -o $@ $^ $(LLVM_ARCHIVES) $(filter-out -lLLVM%,$(LIBRARIES)) \
	$(addprefix -l:,libstdc++.so.6 libz.so.1 libzstd.so.1 libtinfo.so.6) -lm

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
# Each of these directories of grader/hostapi becomes a library that host programs load.
SHIM_NAMES := $(notdir $(wildcard $(addprefix grader/hostapi/,shim icd cudart preload)))
shim_sources = $(wildcard $(patsubst %,grader/hostapi/%/*.c,$(1)))
shim_objects = $(patsubst %.c,$(BUILD)/pic/%.o,$(call shim_sources,$(1)))
SOURCES := $(filter-out $(call shim_sources,$(SHIM_NAMES)),$(shell find grader -name '*.c' | sort))
TEST_SOURCES := $(wildcard tests/*.c $(addprefix tests/,$(addsuffix /*.c,unit kernels e2e)))
ARCHIVE := $(BUILD)/libclgrade.a
PROGRAMS := $(BUILD)/clgrade $(addprefix $(BUILD)/libexec/clgrade-,compile confine cuda device sanitizer)
SHIMS := $(patsubst %,$(BUILD)/libexec/libclgrade-%.so,$(SHIM_NAMES))
CUDA_HEADERS := $(patsubst grader/include/%,$(BUILD)/libexec/%,$(shell find grader/include -path '*/include/cuda/*' -type f))

.PHONY: all deps test test-build test-programs test-services test-container test-gpu install deb demo bench bench-gpu measure-gpu bench-forecast lint format clean FORCE
.DELETE_ON_ERROR:

all: $(PROGRAMS) $(SHIMS) $(CUDA_HEADERS) $(BUILD)/clgrade-nvcc $(BUILD)/libexec/libcudart.so

# Each of these two files records the inputs of a step, and is rewritten only when they change.
shell_quote = '$(subst ','\'',$(1))'
replace_if_changed = if cmp -s $@.new $@; then rm $@.new; else $(1) mv $@.new $@; fi

$(BUILD)/compile-settings: FORCE
	@mkdir -p $(BUILD)/libexec
	@{ $(CC) --version; printf '%s\n' $(call shell_quote,$(CC) $(COMPILE) $(CFLAGS)); } >$@.new 2>&1
	@$(call replace_if_changed,scripts/compiler $(CC) && scripts/deps --check &&)

$(BUILD)/link-settings: FORCE
	@mkdir -p $(BUILD)
	@printf '%s\n' $(call shell_quote,$(LINK_FLAGS) $(LIBRARIES) $(LLVM_ARCHIVES)) $(SOURCES) $(TEST_SOURCES) >$@.new
	@$(replace_if_changed)

# `#include "embed/PATH.inc"` expands to the bytes of PATH and a terminating 0. GCC 13 has no #embed.
EMBEDDED := $(addprefix $(BUILD)/,$(sort $(shell grep -oh 'embed/.*\.inc' $(SOURCES))))

$(EMBEDDED): $(BUILD)/embed/%.inc: %
	@mkdir -p $(@D)
	@{ od -An -v -tx1 $< | sed "s/ \(..\)/'\\\\x\1',/g" && echo 0; } >$@

$(BUILD)/obj/%.o: %.c $(BUILD)/compile-settings | $(EMBEDDED)
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(CC) $(COMPILE) -I$(BUILD) $(CFLAGS) -MMD -MP -c -o $@ $<

# A host program has no sanitizer's runtime, so the libraries that it loads are built without one.
SHIM_FLAGS := $(filter-out -fsanitize=%,$(CFLAGS)) -fPIC

$(BUILD)/pic/grader/hostapi/cudart/%.o: private COMPILE += -Igrader/include/cuda
tidy/grader/hostapi/cudart/% tidy/tests/data/programs/cuda/%: private COMPILE += -isystem grader/include/cuda

$(BUILD)/pic/%.o: %.c $(BUILD)/compile-settings
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(CC) $(COMPILE) $(SHIM_FLAGS) -MMD -MP -c -o $@ $<

$(foreach name,$(SHIM_NAMES),$(eval $(BUILD)/libexec/libclgrade-$(name).so: $(call shim_objects,$(name))))
$(filter %-icd.so %-cudart.so,$(SHIMS)): $(BUILD)/libexec/libclgrade-shim.so

$(SHIMS): $(BUILD)/link-settings
	@$(CC) $(SHIM_FLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),-rpath,'$$ORIGIN',-Bsymbolic-functions,-z,defs,-z,nodelete \
		-o $@ $(filter %.o %.so,$^)

$(CUDA_HEADERS): $(BUILD)/libexec/%: grader/include/%
	@install -D -m 644 $< $@

$(BUILD)/clgrade-nvcc: | $(BUILD)/clgrade
	@ln -sf clgrade $@

# A linker script, which gives -lcudart its meaning in a course's own link command.
$(BUILD)/libexec/libcudart.so: $(BUILD)/compile-settings
	@echo 'INPUT(libclgrade-cudart.so libclgrade-shim.so)' >$@

$(ARCHIVE): $(call objects,$(filter-out %/main.c,$(SOURCES))) $(BUILD)/link-settings
	@rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/clgrade: $(call objects,grader/cli/main.c) $(ARCHIVE)
	@$(LINK)

$(BUILD)/libexec/clgrade-compile: $(call objects,grader/frontend/opencl/worker/main.c) $(ARCHIVE)
	@$(LINK)

$(BUILD)/libexec/clgrade-cuda: $(call objects,grader/executor/cuda/worker/main.c) $(ARCHIVE)
	@$(LINK)

$(BUILD)/libexec/clgrade-confine: $(call objects,grader/sandbox/launcher/main.c) $(ARCHIVE)
	@$(LINK)

$(BUILD)/libexec/clgrade-device: $(call objects,grader/executor/opencl/worker/main.c) $(ARCHIVE)
	@$(LINK)

$(BUILD)/libexec/clgrade-sanitizer: $(call objects,grader/sanitizer/worker/main.c) $(ARCHIVE)
	@$(if $(LLVM_ARCHIVES),$(LINK_STATIC_LLVM) 2>/dev/null ||) $(LINK)

$(BUILD)/clgrade-tests: $(call objects,$(TEST_SOURCES)) $(ARCHIVE)
	@$(LINK) $(CHECK_LIBRARIES)

.SECONDARY: $(call objects,$(filter %/main.c,$(SOURCES)))

deps:
	@scripts/deps

test-build: all $(BUILD)/clgrade-tests

test: deps
	@$(MAKE) test-build
	@$(MAKE) test-build BUILD=$(BUILD)/asan \
		CFLAGS='$(CFLAGS) -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all'
	@tests/run $(BUILD)/clgrade-tests $(BUILD)/asan/clgrade-tests

test-programs:
	@scripts/deps programs
	@$(MAKE) all
	@tests/system/programs/run $(BUILD)

test-services:
	@scripts/deps services
	@$(MAKE) all
	@tests/system/services/run $(BUILD)

test-container:
	@scripts/deps container package arm64
	@$(MAKE) all
	@tests/system/containers/run $(BUILD)

test-gpu: all
	tests/system/gpu $(BUILD)

# The program finds its workers and the kit by its own place, so the tree can be moved whole.
install: all
	install -D -t '$(DESTDIR)$(PREFIX)/lib/clgrade' $(BUILD)/clgrade
	install -D -t '$(DESTDIR)$(PREFIX)/lib/clgrade/libexec' $(filter-out %/clgrade,$(PROGRAMS)) $(SHIMS)
	for header in $(CUDA_HEADERS:$(BUILD)/%=%); do install -D -m 644 $(BUILD)/$$header '$(DESTDIR)$(PREFIX)/lib/clgrade/'$$header || exit; done
	install -d '$(DESTDIR)$(PREFIX)/bin' '$(DESTDIR)$(PREFIX)/share/man/man1'
	ln -sf ../lib/clgrade/clgrade '$(DESTDIR)$(PREFIX)/bin/clgrade'
	ln -sf ../lib/clgrade/clgrade '$(DESTDIR)$(PREFIX)/bin/clgrade-nvcc'
	install -m 644 -t '$(DESTDIR)$(PREFIX)/lib/clgrade/libexec' $(BUILD)/libexec/libcudart.so
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/include/clgrade' grader/include/clgrade/harness.h
	install -D -m 644 packaging/clgrade.bash '$(DESTDIR)$(PREFIX)/share/bash-completion/completions/clgrade'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/clgrade' docs/*.md
	umask 022 && packaging/manual $(BUILD)/clgrade | gzip -9n >'$(DESTDIR)$(PREFIX)/share/man/man1/clgrade.1.gz'
	umask 022 && $(BUILD)/clgrade kit '$(DESTDIR)$(PREFIX)/share/clgrade/course' --course '$(COURSE)'

deb: all
	@rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	packaging/deb $(BUILD)/deb $(LLVM_VERSION) $(BUILD)

demo: deps
	@$(MAKE) all
	@scripts/demo $(BUILD)

bench:
	@scripts/deps bench
	@$(MAKE) all $(BUILD)/plain $(BUILD)/workloads
	@tests/bench/course
	@tests/bench/run $(BUILD)
	@tests/bench/scaling $(BUILD)
	@tests/bench/programs $(BUILD)
	@tests/bench/student $(BUILD)
	@tests/bench/class $(BUILD)

$(BUILD)/plain: $(call objects,tests/bench/plain.c) $(ARCHIVE)
	@$(LINK)

$(BUILD)/workloads: tests/bench/workloads.c $(BUILD)/compile-settings
	@$(CC) $(COMPILE) $(CFLAGS) -o $@ $< -lOpenCL -lm

$(BUILD)/sgemm: tests/bench/gpu/sgemm.c $(BUILD)/compile-settings
	@$(CC) $(COMPILE) $(CFLAGS) -o $@ $< -lclblast -lOpenCL -lm

bench-gpu: all
	@scripts/deps bench
	@$(MAKE) $(BUILD)/sgemm
	$(BUILD)/sgemm reference/matmul/solution.cl 8 2048
	tests/bench/gpu/repeats $(BUILD) reduce reference/reduce/baseline.cl
	tests/bench/gpu/counts $(BUILD)
	tests/bench/gpu/compilers $(BUILD)
	tests/bench/gpu/sanitizers $(BUILD)
	$(MAKE) measure-gpu MEASURED=$(BUILD)/measured
	$(MAKE) bench-forecast MEASURED=$(BUILD)/measured

$(BUILD)/variant-times: $(call objects,tests/bench/gpu/variant_times.c) $(ARCHIVE)
	@$(LINK)

MEASURED ?= tests/bench/gpu/measured

measure-gpu: all $(BUILD)/variant-times
	tests/bench/gpu/measure $(BUILD) $(MEASURED) $(PARTS)

bench-forecast: all $(BUILD)/variant-times
	@tests/bench/gpu/forecasts $(BUILD) $(MEASURED)

C_FILES = $(shell find grader tests assignments skeletons reference template -name '*.[ch]' | sort)

lint:
	@clang-format-22 --dry-run --Werror $(C_FILES)
	@$(MAKE) $(addprefix tidy/,$(filter %.c,$(C_FILES)))

# A harness is compiled by PoCL's clang, as C17, with the defines of the assignment.yaml beside it.
AS_HARNESS := -std=gnu17 -Wno-enum-float-conversion
# A course's host programs use rand(), atoi() and int sizes, as students' do, and their skeleton's headers.
HOST_PROGRAMS := $(addprefix tidy/,skeletons/% reference/% template/program/% tests/data/program-course/% tests/data/speed-course/%)
$(HOST_PROGRAMS): private COMPILE += -Wno-conversion -Wno-unused -Wno-unused-parameter \
	-iquote $(shell echo $(*D) | sed -E 's,reference/([^/]*)/.*,skeletons/\1,')
$(HOST_PROGRAMS): private TIDY_OPTIONS := --checks='-cert-*,-misc-unused-parameters,-bugprone-narrowing-conversions, \
	-bugprone-implicit-widening-*,-clang-analyzer-unix.St*,-clang-analyzer-nullability.*, \
	-bugprone-random-generator-seed,-bugprone-unchecked-string-to-number-conversion'
tidy/%: | $(EMBEDDED)
	@echo "  TIDY  $*"
	@clang-tidy-22 --quiet $(TIDY_OPTIONS) $* -- $(COMPILE) -I$(BUILD) $(if $(filter grader/%,$*),,$(if $(filter harness.c,$(*F)),$(AS_HARNESS))) $$(sed -n \
		'/^defines:/{s/.*{\(.*\)}/\1/; s/\(\w*\): \([^,]*\),*/-D\1=\2/gp}' $(wildcard $(*D)/assignment.yaml) </dev/null)

format:
	clang-format-22 -i $(C_FILES)

clean:
	rm -rf $(BUILD)

-include $(patsubst %.o,%.d,$(call objects,$(SOURCES) $(TEST_SOURCES) tests/bench/plain.c tests/bench/gpu/variant_times.c) $(call shim_objects,$(SHIM_NAMES)))
