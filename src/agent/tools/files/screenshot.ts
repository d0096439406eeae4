import { fileInputs, getScreenshotScale } from "../../../contract/tools/files.ts";
import { currentPage } from "../../core/navigation.ts";
import { IMAGES_REJECTED_KEY } from "../../core/run-context.ts";
import { defineTool } from "../tool.ts";
import { storeFile } from "./store-file.ts";

// Model providers reject taller images.
const MAX_HEIGHT = 8000;
const QUALITY = 80;

export const screenshot = defineTool({
  name: "screenshot",
  description: "See this page. Its pixels are click's x and y.",
  input: fileInputs.screenshot,
  permission: "screenshot",
  async execute({ fullPage = false }, run) {
    const tab = await currentPage(run);
    const { viewport } = await run.getBrowser();
    const scale = getScreenshotScale(viewport);
    const { value: page } = await tab.look("getScrollExtent");
    const clipHeight = Math.max(viewport.height, Math.min(page.height, Math.floor(MAX_HEIGHT / scale)));
    const clip = { ...viewport, scale, ...(fullPage ? { x: 0, y: 0, height: clipHeight } : { x: page.x, y: page.y }) };
    const params = { format: "jpeg", quality: QUALITY, clip, captureBeyondViewport: fullPage } as const;
    const { data } = await tab.guard(tab.send("Page.captureScreenshot", params));
    const bytes = Uint8Array.fromBase64(data);
    const image = await storeFile(run, { name: "screenshot.jpg", mediaType: "image/jpeg", bytes });
    const [width, height] = [clip.width, clip.height].map((length) => Math.round(length * scale));
    const notices = [
      `Screenshot ${image.id}, ${width}×${height}.`,
      fullPage && clipHeight < page.height && "The page continues below it.",
      fullPage && page.y > 0 && `For click, subtract ${Math.round(page.y * scale)} from y.`,
      run.state.get(IMAGES_REJECTED_KEY) && "This model cannot see it: use snapshot or read.",
    ];
    return { text: notices.filter(Boolean).join(" "), image, data: { file: image, width, height } };
  },
});
