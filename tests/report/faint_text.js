// The page's text whose contrast with its background is under 4.5:1, the least that WCAG AA allows.
() => {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const linear = (value) => (value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
  const faint = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const element = texts.currentNode.parentElement;
    const text = texts.currentNode.data.trim();
    if (!text || element instanceof SVGTitleElement) continue;
    const drawn = element instanceof SVGElement;
    const disc = drawn && element.parentElement.querySelector(":scope > .label");
    let behind = disc && channels(getComputedStyle(disc).fill);
    let opacity = 1;
    for (let each = element; each; each = each.parentElement) {
      const style = getComputedStyle(each);
      opacity *= style.opacity;
      if (!behind && channels(style.backgroundColor)[3] !== 0) behind = channels(style.backgroundColor);
    }
    const own = channels(getComputedStyle(element)[drawn ? "fill" : "color"]);
    const ink = own.map((value, index) => value * opacity + behind[index] * (1 - opacity));
    const [dark, light] = [luminance(ink), luminance(behind)].sort((a, b) => a - b);
    if (!((light + 0.05) / (dark + 0.05) >= 4.5)) faint.push(text);
  }
  return faint;
}
