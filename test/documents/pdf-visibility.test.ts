import { expect, test } from "vitest";
import { pdfExtractor } from "../../src/documents/pdf/pdf-extractor.ts";
import { createPdf } from "../files/support.ts";

const showText = (setup = "") => `q BT /F 12 Tf 50 600 Td ${setup} (No refunds.) Tj ET Q`;
const fillBox = (color) => `q ${color} rg 40 590 200 30 re f Q`;
const IMAGE = "q 200 0 0 30 40 590 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q";

async function extractText(content) {
  const { pages } = await pdfExtractor.extractText(createPdf([`${content} BT /F 12 Tf 50 500 Td (Terms) Tj ET`]), {});
  return pages[0].map(({ text }) => text).join(" ");
}

test.each([
  ["white on the white page", showText("1 1 1 rg")],
  ["nearly white", showText("0.98 g")],
  ["in the color of its box", `${fillBox("0 0 0.5")} ${showText("0 0 0.5 rg")}`],
  ["white inside a dark frame", `30 580 220 50 re 40 590 200 30 re f* ${showText("1 g")}`],
  ["in rendering mode 3", showText("3 Tr")],
  ["in rendering mode 3 on an image that is painted over", `${IMAGE} ${fillBox("1 1 1")} ${showText("3 Tr")}`],
  ["outlined in white", showText("1 Tr 1 G")],
  ["with zero alpha", showText("/Clear gs")],
  ["off the page", showText("0 900 Td")],
  ["outside its clip", `q 0 0 10 10 re W n ${showText()} Q`],
  ["too small", showText("/F 1 Tf")],
  ["scaled to no width", showText("1 Tz")],
  ["covered by a later opaque shape", `${showText()} ${fillBox("1 0 0")}`],
  ["covered by a thick line", `${showText()} q 30 w 40 604 m 240 604 l S Q`],
  ["in a hidden layer", `/OC /Off BDC ${showText()} EMC`],
  ["white on a box in a hidden layer", `/OC /Off BDC ${fillBox("0 0 0")} EMC ${showText("1 g")}`],
])("omits text that is %s", async (_, content) => expect(await extractText(content)).toBe("Terms"));

test.each([
  ["white on a dark box", `${fillBox("0 0 0.2")} ${showText("1 g")}`],
  ["white on an image", `${IMAGE} ${showText("1 g")}`],
  ["an OCR layer over an image", `${IMAGE} ${showText("3 Tr")}`],
  ["an OCR layer under an image", `${showText("3 Tr")} ${IMAGE}`],
  ["white with a black outline", showText("2 Tr 1 g")],
  ["under a translucent highlight", `${showText()} q /Half gs ${fillBox("1 1 0")} Q`],
  ["underlined", `${showText()} 50 599 70 3 re f`],
  ["under a shape that is clipped away", `${showText()} q 0 0 10 10 re W n ${fillBox("0 0 0")} Q`],
])("keeps text that is %s", async (_, content) => expect(await extractText(content)).toBe("No refunds. Terms"));

test("omits an invisible word from a visible line", async () => {
  const content = "q BT /F 12 Tf 50 600 Td (Refunds are ) Tj 1 g (never ) Tj 0 g (given.) Tj ET Q";
  expect(await extractText(content)).toBe("Refunds are given. Terms");
});

test("does not join raised digits to the number before them", async () => {
  const content = "q BT /F 12 Tf 50 600 Td ($12) Tj /F 8 Tf 4 Ts (99) Tj ET Q";
  expect(await extractText(content)).toBe("$12 99 Terms");
});
