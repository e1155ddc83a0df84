// Sends clicks on the app's own HTML to clicks.py, presses buttons by their keys, and fetches downloads.

const KEPT_CLICKS = 20; // far more than can be made while the page is redrawn

export default function ({ key, setStateValue }) {
  const outbox = (window.rolefit ??= listen());
  if (outbox.key !== key) Object.assign(outbox, { key, clicks: [] });
  outbox.deliver = setStateValue;
}

function listen() {
  const outbox = {};
  let [pressed, passage] = [null, ""];

  function send(click) {
    outbox.clicks = [...outbox.clicks, { ...click, id: crypto.randomUUID() }].slice(-KEPT_CLICKS);
    outbox.deliver("clicks", outbox.clicks);
  }

  function act(target) {
    if (target.dataset.download) {
      download(target).catch((error) => send({ do: "fail", message: error.message }));
    } else if (target.dataset.do === "correct") {
      send({ ...target.dataset, passage: selectedPassage() || passage });
      getSelection().removeAllRanges();
    } else {
      send({ ...target.dataset });
    }
    passage = "";
  }

  // A tap on a button clears the selection before the click is reported.
  document.addEventListener("pointerdown", (event) => ([pressed, passage] = [control(event), selectedPassage()]), true);

  // The browser reports no click on a button that was redrawn while it was held down.
  document.addEventListener("pointerup", (event) => {
    if (pressed && !pressed.isConnected && !pressed.disabled && !event.button && control(event)) act(pressed);
    pressed = null;
  });

  document.addEventListener("click", (event) => {
    const target = control(event);
    // The second half of a double click would decide on the next person, unread.
    if (target && (event.detail < 2 || !["decide", "correct", "accept"].includes(target.dataset.do))) act(target);
  });

  document.addEventListener("keydown", (event) => {
    if (event.target.closest("input:not([type=checkbox]), textarea, [contenteditable]")) {
      // Enter leaves the note, so that the next key decides. A dialog would put a lost focus back in the box.
      if (event.key === "Enter" && event.target.closest("[class*=st-key-note-]")) {
        event.target.closest("[role=dialog]")?.focus();
        event.target.blur();
      }
    } else if (!(event.repeat || event.ctrlKey || event.metaKey || event.altKey)) {
      document.querySelector(`.rf [aria-keyshortcuts="${CSS.escape(event.key.toUpperCase())}"]`)?.click();
    }
  });
  document.documentElement.dataset.listening = "";
  return outbox;
}

function control(event) {
  return event.target.closest?.(".rf [data-do], .rf [data-download]");
}

// What is selected in the resume, widened to whole words.
function selectedPassage() {
  const [selection, resume] = [getSelection(), document.querySelector(".rf.resume")];
  if (selection.isCollapsed || !resume?.contains(selection.anchorNode)) return "";
  const offset = (node, within) => {
    const before = new Range();
    before.setStart(resume, 0);
    before.setEnd(node, within);
    return before.toString().length;
  };
  const [range, text] = [selection.getRangeAt(0), resume.textContent];
  let [start, end] = [offset(range.startContainer, range.startOffset), offset(range.endContainer, range.endOffset)];
  const insideWord = (at) => at > 0 && /[\p{L}\p{N}][\p{L}\p{N}+#]/u.test(text.slice(at - 1, at + 1));
  while (insideWord(start)) start--;
  while (insideWord(end)) end++;
  return text.slice(start, end).trim();
}

async function download(button) {
  button.disabled = true;
  try {
    const response = await fetch(button.dataset.download);
    if (!response.ok) throw new Error(await response.text());
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: button.dataset.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } finally {
    button.disabled = false;
  }
}
