#include "hostapi/nvcc/unsupported.h"
#include "frontend/cuda/unsupported.h"
#include "model/finding.h"

// Each pattern matches the start of real names only, so that a misspelling stays a compile error.
static const struct {
    const char *feature;
    const char *pattern;
} features[] = {
    {"graphics interoperability", "cudaGraphics|cudaGL[A-Z]|cudaVDPAU|cudaEGL"},
    {"CUDA graphs", "cudaGraph[A-Z_]|cudaUserObject|cuda\\w+NodeParams|cudaStream\\w*Captur"},
    {"textures and surfaces",
     "cuda(Create|Destroy|Bind|Unbind|Get)?(Texture|Surface|ChannelDesc|ChannelFormat)|"
     "cuda(Malloc|Malloc3D|Free|Memcpy(2D)?(To|From|ArrayTo))(Mipmapped)?Array|"
     "cuda(Mipmapped)?Array($|_|Default|Layered|Cubemap|Surface|Texture|GetInfo)|"
     "cudaResource(Desc|Type|View)|cuda(Address|Filter|Read|Boundary)Mode"},
    {"interprocess memory and events", "cudaIpc|cuda\\w*External(Memory|Semaphore)"},
    {"memory pools", "cuda\\w*Mem[Pp]ool|cudaMallocFromPool"},
    {"launch attributes and clusters", "cudaLaunch(KernelEx|Config|Attribute)|cuda\\w+Cluster"},
    {"the CUDA driver API",
     "cu(Init$|(Device|Ctx|Module|Launch|Stream|Event|Func|Get|Driver|Link|Library|Pointer|"
     "Occupancy|Graph|Tex|Array|Mem)[A-Z]|Mem(cpy|set))|CU(result|device|context|module|function|"
     "stream|event|jit|array|tex|mem|graph|link|library|kernel)|CU_[A-Z]+_[A-Z]|"
     "CUDA_(SUCCESS$|ERROR_[A-Z]+_)|cudaGetDriverEntry"},
    {"OpenMP without the package libomp-dev", "omp\\.h$"},
    {"this part of the CUDA runtime API",
     "cudaMemRange|cudaMemcpy3DPeer|cudaMemcpyBatch|cudaDeviceGet(P2P|ByPCI)|cudaDevP2P|"
     "cudaStreamGet(Attribute|Id|Device)|cudaStreamCopyAttributes|cudaSetValidDevices|"
     "cudaInitDevice|"
     "cudaLaunchCooperativeKernelMultiDevice|cudaLaunchParams|cudaOccupancyAvailable|"
     "cudaFuncGetName|"
     "cudaOccupancy\\w+WithFlags|cudaThread[GS]et|cudaConfigureCall|cudaSetupArgument|"
     "cudaDevAttrMax(Texture|Surface)|nvtx[A-Z]"},
};

// Returns the feature to which `name` belongs, or NULL.
static const char *find_feature(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++) {
        if (g_regex_match_simple(features[i].pattern, name, G_REGEX_RAW | G_REGEX_ANCHORED, 0))
            return features[i].feature;
    }
    return NULL;
}

static bool report_host_feature(const char *diagnostics, GPtrArray *findings)
{
    // C declares a function implicitly, so that only the linker misses it.
    g_autoptr(GRegex) pattern =
        g_regex_new("^(?:\\S*ld: )?(.+?):(\\d+):(\\d*)(?:\\(.*\\))?:? (?:undefined reference to "
                    "`|(?:fatal )?error: "
                    "(?:use of undeclared identifier |unknown type name |no template named |"
                    "variable has incomplete type |)'(?:struct )?)([\\w.]+)'",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, diagnostics, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        const char *feature = find_feature(groups[4]);
        if (!feature)
            continue;
        g_autofree char *description = g_strdup_printf("%s (%s)", feature, groups[4]);
        cuda_add_unsupported(findings, description)->at =
            (SourceLocation){g_strdup(groups[1]), (unsigned)g_ascii_strtoull(groups[2], NULL, 10),
                             (unsigned)g_ascii_strtoull(groups[3], NULL, 10)};
        return true;
    }
    return false;
}

bool nvcc_report_unsupported(const char *diagnostics, GPtrArray *findings)
{
    return cuda_report_unsupported_header(diagnostics, findings) ||
           report_host_feature(diagnostics, findings);
}
