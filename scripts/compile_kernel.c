// Has a Vulkan driver compile one compute kernel, and prints the driver's statistics and the
// machine code. shader_stats.py builds and runs this program. Each argument after the file
// describes one of the kernel's bindings, whose KIND is uniform, texture or image, or else stands
// for a storage buffer.
//
//     compile_kernel FILE.spv GROUP.BINDING.KIND...

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { GROUPS = 2, MAX_BINDINGS = 8, MAX_REPORTS = 32 };

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "cannot %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static VkDevice open_device(void) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo instance_info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
    };
    VkInstance instance;
    require(vkCreateInstance(&instance_info, NULL, &instance) == VK_SUCCESS, "load the driver");

    uint32_t adapters = 1;
    VkPhysicalDevice adapter;
    require(vkEnumeratePhysicalDevices(instance, &adapters, &adapter) >= 0 && adapters == 1, "find the chip");

    // wgpu leaves bounds checks to the driver, so this program must too if it is to get the same
    // code.
    VkPhysicalDeviceFeatures features = {.robustBufferAccess = VK_TRUE};
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR reports = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = VK_TRUE,
    };
    const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    VkDeviceCreateInfo device_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &reports,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = &extension,
        .pEnabledFeatures = &features,
    };
    VkDevice device;
    require(vkCreateDevice(adapter, &device_info, NULL, &device) == VK_SUCCESS, "open the device");
    return device;
}

static VkDescriptorType descriptor_type(const char *kind) {
    if (strcmp(kind, "uniform") == 0) return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    if (strcmp(kind, "texture") == 0) return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    if (strcmp(kind, "image") == 0) return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

// Creates the pipeline layout from a list of GROUP.BINDING.KIND strings, which ends with NULL.
static VkPipelineLayout make_layout(VkDevice device, char **descriptions) {
    VkDescriptorSetLayoutBinding bindings[GROUPS][MAX_BINDINGS];
    uint32_t counts[GROUPS] = {0};
    for (; *descriptions; descriptions++) {
        unsigned group, binding;
        char kind[16];
        require(sscanf(*descriptions, "%u.%u.%15s", &group, &binding, kind) == 3, "read a binding");
        require(group < GROUPS && counts[group] < MAX_BINDINGS, "hold so many bindings");
        bindings[group][counts[group]++] = (VkDescriptorSetLayoutBinding){
            .binding = binding,
            .descriptorType = descriptor_type(kind),
            .descriptorCount = 1,
            .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
        };
    }
    VkDescriptorSetLayout sets[GROUPS];
    for (int group = 0; group < GROUPS; group++) {
        VkDescriptorSetLayoutCreateInfo set_info = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .bindingCount = counts[group],
            .pBindings = bindings[group],
        };
        require(vkCreateDescriptorSetLayout(device, &set_info, NULL, &sets[group]) == VK_SUCCESS, "lay out a group");
    }
    VkPipelineLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = GROUPS,
        .pSetLayouts = sets,
    };
    VkPipelineLayout layout;
    require(vkCreatePipelineLayout(device, &layout_info, NULL, &layout) == VK_SUCCESS, "lay out the pipeline");
    return layout;
}

static VkShaderModule load_module(VkDevice device, const char *path) {
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "open the kernel");
    size_t bytes = ftell(file);
    uint32_t *code = malloc(bytes);
    rewind(file);
    require(code && fread(code, 1, bytes, file) == bytes, "read the kernel");
    VkShaderModuleCreateInfo module_info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = bytes,
        .pCode = code,
    };
    VkShaderModule module;
    require(vkCreateShaderModule(device, &module_info, NULL, &module) == VK_SUCCESS, "load the kernel");
    return module;
}

static void print_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *executable) {
    PFN_vkGetPipelineExecutableStatisticsKHR get =
        (PFN_vkGetPipelineExecutableStatisticsKHR)vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR");
    VkPipelineExecutableStatisticKHR statistics[MAX_REPORTS] = {0};
    uint32_t count = MAX_REPORTS;
    for (uint32_t index = 0; index < count; index++) {
        statistics[index].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    }
    require(get(device, executable, &count, statistics) >= 0, "get the statistics");
    for (uint32_t index = 0; index < count; index++) {
        printf("%s = %llu\n", statistics[index].name, (unsigned long long)statistics[index].value.u64);
    }
}

static void print_assembly(VkDevice device, const VkPipelineExecutableInfoKHR *executable) {
    PFN_vkGetPipelineExecutableInternalRepresentationsKHR get = (PFN_vkGetPipelineExecutableInternalRepresentationsKHR)
        vkGetDeviceProcAddr(device, "vkGetPipelineExecutableInternalRepresentationsKHR");
    VkPipelineExecutableInternalRepresentationKHR forms[MAX_REPORTS] = {0};
    uint32_t count = MAX_REPORTS;
    for (uint32_t index = 0; index < count; index++) {
        forms[index].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR;
    }
    // The first call returns the size of each listing, and the second fills those that have been
    // given a buffer.
    require(get(device, executable, &count, forms) >= 0, "size the listings");
    for (uint32_t index = 0; index < count; index++) {
        if (strcmp(forms[index].name, "Assembly") == 0) {
            forms[index].pData = calloc(forms[index].dataSize + 1, 1);
            require(forms[index].pData && get(device, executable, &count, forms) >= 0, "get the listing");
            puts(forms[index].pData);
        }
    }
}

int main(int count, char **arguments) {
    require(count > 1, "compile without a file");
    VkDevice device = open_device();
    VkComputePipelineCreateInfo pipeline_info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                 VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR,
        .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .stage.module = load_module(device, arguments[1]),
        .stage.pName = "main",
        .layout = make_layout(device, arguments + 2),
    };
    VkPipelineExecutableInfoKHR executable = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR};
    VkResult result = vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipeline_info, NULL, &executable.pipeline);
    require(result == VK_SUCCESS, "compile the kernel");
    print_statistics(device, &executable);
    print_assembly(device, &executable);
}
