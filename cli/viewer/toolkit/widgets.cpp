/* Dear ImGui and its Vulkan back end, for C. Its GLFW back end polls the mouse once a frame, which
 * misplaces clicks when frames are slow, so the pointer is handed in instead. */
#include "viewer/toolkit.h"

#include <backends/imgui_impl_vulkan.h>
#include <imgui.h>

#include <initializer_list>
#include <unistd.h>

namespace
{

const float TEXT_PX = 14, TITLE_PX = 19, LABEL_COLUMN_PX = 104;

widget_theme theme;
ImFont *title_font;
bool has_failed;

ImVec4 color_of(uint32_t rgba)
{
    return ImGui::ColorConvertU32ToFloat4(__builtin_bswap32(rgba));
}

ImFont *add_font(float size_px)
{
    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.SizePixels = size_px * theme.zoom;
    for (const char *path : {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                             "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                             "/usr/share/fonts/TTF/DejaVuSans.ttf"})
        if (access(path, R_OK) == 0)
            return fonts->AddFontFromFileTTF(path, config.SizePixels);
    return fonts->AddFontDefault(&config);
}

void apply_theme()
{
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {14, 12};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {5, 4};
    style.WindowRounding = 9;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.WindowBorderSize = style.PopupBorderSize = 0;
    style.GrabMinSize = style.ScrollbarSize = 8;
    style.ScaleAllSizes(theme.zoom);
    ImVec4 *colors = style.Colors;
    colors[ImGuiCol_Text] = color_of(theme.text);
    colors[ImGuiCol_TextDisabled] = color_of(theme.faint_text);
    colors[ImGuiCol_WindowBg] = color_of(theme.backdrop);
    colors[ImGuiCol_PopupBg] = color_of(theme.backdrop | 0xFF);
    colors[ImGuiCol_ScrollbarBg] = colors[ImGuiCol_SliderGrab] = colors[ImGuiCol_SliderGrabActive] =
        color_of(0);
    colors[ImGuiCol_FrameBg] = colors[ImGuiCol_Button] = color_of(theme.control);
    colors[ImGuiCol_FrameBgHovered] = colors[ImGuiCol_FrameBgActive] =
        colors[ImGuiCol_ButtonHovered] = colors[ImGuiCol_HeaderHovered] = color_of(theme.hovered);
    colors[ImGuiCol_ButtonActive] = colors[ImGuiCol_Header] = colors[ImGuiCol_HeaderActive] =
        colors[ImGuiCol_PlotHistogram] = color_of(theme.accent);
}

bool start(const widget_device *device, const widget_theme *chosen, VkCommandBuffer commands)
{
    theme = *chosen;
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    add_font(TEXT_PX);
    title_font = add_font(TITLE_PX);
    apply_theme();
    ImGui_ImplVulkan_InitInfo info = {};
    info.Instance = device->instance;
    info.PhysicalDevice = device->physical;
    info.Device = device->handle;
    info.QueueFamily = device->family;
    info.Queue = device->queue;
    info.DescriptorPool = device->descriptors;
    info.MinImageCount = info.ImageCount = 2;
    info.CheckVkResultFn = [](VkResult result) { has_failed |= result != VK_SUCCESS; };
    return ImGui_ImplVulkan_Init(&info, device->pass) && !has_failed &&
           ImGui_ImplVulkan_CreateFontsTexture(commands) && !has_failed;
}

void stop()
{
    if (!ImGui::GetCurrentContext())
        return;
    ImGui_ImplVulkan_Shutdown();
    ImGui::DestroyContext();
}

bool begin_frame(VkExtent2D size, float elapsed_s, const pointer *mouse)
{
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {float(size.width), float(size.height)};
    io.DeltaTime = elapsed_s;
    io.MousePos = {mouse->at_px[0], mouse->at_px[1]};
    io.MouseWheel = mouse->notches;
    memcpy(io.MouseDown, mouse->is_down, sizeof mouse->is_down);
    ImGui::NewFrame();
    return io.WantCaptureMouse;
}

bool record(VkCommandBuffer commands)
{
    ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands);
    return !has_failed;
}

void begin_card(const char *name, const card_place *place)
{
    ImGui::SetNextWindowPos({place->at_px[0], place->at_px[1]}, ImGuiCond_Always,
                            {place->pivot[0], place->pivot[1]});
    ImGui::SetNextWindowSizeConstraints({place->width_px, 0},
                                        {place->width_px, place->most_height_px});
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                     (place->takes_input ? 0 : ImGuiWindowFlags_NoInputs));
}

void put_on_right(const char *text, uint32_t color)
{
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(text).x);
    ImGui::TextColored(color_of(color), "%s", text);
}

void heading(const char *text, const char *aside, bool is_title)
{
    if (!is_title)
        ImGui::Dummy({0, 3 * theme.zoom});
    ImGui::PushFont(is_title ? title_font : nullptr);
    ImGui::TextColored(color_of(is_title ? theme.text : theme.faint_text), "%s", text);
    ImGui::PopFont();
    const ImVec2 end = {ImGui::GetWindowPos().x + ImGui::GetContentRegionMax().x,
                        ImGui::GetItemRectMax().y - (is_title ? theme.zoom : 0)};
    const ImVec2 size = ImGui::CalcTextSize(aside);
    if (end.x - size.x > ImGui::GetItemRectMax().x)
        ImGui::GetWindowDrawList()->AddText({end.x - size.x, end.y - size.y},
                                            __builtin_bswap32(theme.faint_text), aside);
}

void text(const char *words, uint32_t color)
{
    ImGui::PushTextWrapPos();
    ImGui::TextColored(color_of(color), "%s", words);
    ImGui::PopTextWrapPos();
}

void fact(const char *label, const char *value)
{
    ImGui::TextDisabled("%s", label);
    put_on_right(value, theme.text);
}

bool button(const char *label, int index, int count, bool is_lit)
{
    const ImGuiStyle &style = ImGui::GetStyle();
    const float pitch_px =
        (ImGui::GetContentRegionMax().x - style.WindowPadding.x + style.ItemSpacing.x) /
        float(count);
    if (index > 0)
        ImGui::SameLine(style.WindowPadding.x + float(index) * pitch_px);
    ImGui::PushStyleColor(ImGuiCol_Button, color_of(is_lit ? theme.accent : theme.control));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, color_of(is_lit ? theme.accent : theme.hovered));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, style.FramePadding.y});
    const bool is_pressed = ImGui::Button(label, {pitch_px - style.ItemSpacing.x, 0});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    return is_pressed;
}

/* Pushes an id, which the caller pops. */
void begin_row(const char *label)
{
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label);
    ImGui::SameLine(LABEL_COLUMN_PX * theme.zoom);
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::PushID(label);
}

bool slider(const char *label, float *share, const char *reading)
{
    begin_row(label);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (*share > 0.01f)
        ImGui::GetWindowDrawList()->AddRectFilled(
            corner,
            {corner.x + *share * ImGui::GetContentRegionAvail().x,
             corner.y + ImGui::GetFrameHeight()},
            __builtin_bswap32(theme.accent), ImGui::GetStyle().FrameRounding);
    const bool is_moved =
        ImGui::SliderFloat("##value", share, 0, 1, reading,
                           ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
    ImGui::PopID();
    return is_moved;
}

bool choice(const char *label, int *index, const char *const *names, int count)
{
    begin_row(label);
    const bool is_changed = ImGui::Combo("##value", index, names, count, 16);
    ImGui::PopID();
    return is_changed;
}

void progress(float fraction)
{
    ImGui::ProgressBar(fraction, {-FLT_MIN, 4 * theme.zoom}, "");
}

void graph(const float *values, int count, int first, float highest)
{
    ImGui::PlotHistogram("##graph", values, count, first, nullptr, 0, highest,
                         {ImGui::GetContentRegionAvail().x, 32 * theme.zoom});
}

void ring(const float at_px[2], float radius_px, uint32_t color)
{
    ImGui::GetBackgroundDrawList()->AddCircle({at_px[0], at_px[1]}, radius_px,
                                              __builtin_bswap32(color), 32, 2 * theme.zoom);
}

} // namespace

extern "C" const widget_calls imgui_widgets = {
    start, stop, begin_frame, ImGui::Render, record, begin_card, ImGui::End, heading,
    text,  fact, button,      slider,        choice, progress,   graph,      ring};
