// A click on a cell of the table of wins shows the command that replays it.
/* global byId, make */
"use strict";

/** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#wins button")).forEach((button) => {
  button.addEventListener("click", () => {
    document.querySelector("#wins [aria-current]")?.removeAttribute("aria-current");
    button.setAttribute("aria-current", "true");
    const command = make("pre", button.dataset.command ?? "");
    command.className = "command";
    byId("picked").replaceChildren(make("p", button.getAttribute("aria-label") ?? ""), command);
    button.scrollIntoView({ block: "nearest" });
  });
});
