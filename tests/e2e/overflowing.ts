/** What sticks out of the window, or of its card, dialog or button. A box that scrolls or shortens its text may hold more. */
export function overflowing(page) {
  return page.evaluate(() => {
    const isMeantToClip = (box) =>
      box.matches('.truncate, .sr-only, [class*=line-clamp], pre, [class*=overflow-x-auto]');
    const found = [];
    const texts = document.createTreeWalker(
      document.querySelector('[role=dialog]') ?? document.body,
      NodeFilter.SHOW_TEXT,
    );
    while (texts.nextNode()) {
      let shown = new Range();
      shown.selectNode(texts.currentNode);
      let inside = texts.currentNode.parentElement;
      if (!inside.checkVisibility()) continue;
      for (let box = inside; box; box = box.parentElement)
        if (isMeantToClip(box)) [shown, inside] = [box, box.parentElement];
      const frame = inside.closest('button, section, [role=dialog], body');
      const edge = Math.min(frame.getBoundingClientRect().right, innerWidth);
      if (shown.getBoundingClientRect().right > edge + 1) found.push(texts.currentNode.data.slice(0, 60));
    }
    return found;
  });
}
