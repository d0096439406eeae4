import "quill/dist/quill.snow.css";
import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";
import Quill from "quill";

document.getElementById("root").innerHTML = '<div id="quill"><p>Old words</p></div><div id="tiptap"></div>';
const quill = new Quill("#quill", { theme: "snow" });
quill.on("text-change", () => show({ html: quill.root.innerHTML, text: quill.getText() }));
new Editor({
  element: document.getElementById("tiptap"),
  extensions: [StarterKit],
  content: "<p>Old words</p><p>More of them</p>",
  onUpdate: ({ editor }) => show({ text: editor.getText({ blockSeparator: "\n" }) }),
});
