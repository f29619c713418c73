#include "engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define VK(call) require((call) >= VK_SUCCESS, #call)

enum { MOST_BUFFERS = 8 };

static VkInstance instance;
static VkDebugUtilsMessengerEXT messenger;
static VkPhysicalDevice physical;
static VkDevice device;
static VkQueue queue;
static VkCommandPool pool;
static VkCommandBuffer commands;
static VkBuffer buffers[MOST_BUFFERS];
static VkDeviceMemory memories[MOST_BUFFERS];
static int buffer_count;

static void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "Vulkan: %s\n", what);
    exit(1);
}

static VkBool32 complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
                         const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)type, (void)user;
    require(0, data->pMessage);
    return VK_FALSE;
}

#define EXTENSION(name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))

static void open_instance(uint32_t version) {
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = version},
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME},
    };
    VK(vkCreateInstance(&info, NULL, &instance));
    VkDebugUtilsMessengerCreateInfoEXT listener = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = complain,
    };
    VK(EXTENSION(vkCreateDebugUtilsMessengerEXT)(instance, &listener, NULL, &messenger));
}

void engine_open(NoiseloomVkDevice *out) {
    static const char *extensions[] = {VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME};
    open_instance(VK_API_VERSION_1_1);
    VK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    VkQueueFamilyProperties family;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &(uint32_t){1}, &family);
    require(family.queueFlags & VK_QUEUE_COMPUTE_BIT, "the first queue family cannot compute");

    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                        .queueCount = 1,
                                                        .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = extensions,
    };
    VK(vkCreateDevice(physical, &info, NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
    VK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO},
                           NULL, &pool));
    VkCommandBufferAllocateInfo one = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    VK(vkAllocateCommandBuffers(device, &one, &commands));
    *out = (NoiseloomVkDevice){
        (PFN_vkVoidFunction)vkGetInstanceProcAddr, instance, physical, device, VK_API_VERSION_1_1, extensions, 1};
}

static uint32_t host_memory_among(uint32_t types) {
    VkMemoryPropertyFlags host = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    // Vulkan promises such a type for every buffer.
    uint32_t type = 0;
    while (!(types >> type & 1) || (memory.memoryTypes[type].propertyFlags & host) != host) type++;
    return type;
}

void *engine_buffer(uint64_t size, NoiseloomVkBuffer *out) {
    require(buffer_count < MOST_BUFFERS, "too many buffers");
    VkBuffer *buffer = &buffers[buffer_count];
    VkDeviceMemory *memory = &memories[buffer_count++];
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage =
            VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
    };
    VK(vkCreateBuffer(device, &info, NULL, buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, *buffer, &needs);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       host_memory_among(needs.memoryTypeBits)};
    VK(vkAllocateMemory(device, &allocation, NULL, memory));
    VK(vkBindBufferMemory(device, *buffer, *memory, 0));
    void *mapped;
    VK(vkMapMemory(device, *memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    *out = (NoiseloomVkBuffer){(uint64_t)*buffer, 0, size};
    return mapped;
}

void *engine_begin(void) {
    VK(vkResetCommandPool(device, pool, 0));
    VK(vkBeginCommandBuffer(commands,
                            &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    return commands;
}

void engine_submit(void) {
    VK(vkEndCommandBuffer(commands));
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    VK(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(queue));
}

// The validation layer reports any object that Noiseloom has left on the device.
void engine_close(void) {
    for (int at = 0; at < buffer_count; at++) {
        vkDestroyBuffer(device, buffers[at], NULL);
        vkFreeMemory(device, memories[at], NULL);
    }
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyDevice(device, NULL);
    EXTENSION(vkDestroyDebugUtilsMessengerEXT)(instance, messenger, NULL);
    vkDestroyInstance(instance, NULL);
}
