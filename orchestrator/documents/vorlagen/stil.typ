// Type, colours and the small parts of every letter. All words about the trip come as strings.
#let data = json(bytes(sys.inputs.data))
#let (brief, firma) = (data.brief, data.firma)

#let accent = rgb("12495c")
#let tint = rgb("edf3f5")
#let muted = rgb("586468")
#let warning = rgb("a3260f")
#let hairline = 0.4pt + rgb("c5ced1")
#let padded(y) = (x, _) => (left: if x > 0 { 4mm } else { 0mm }, right: 0mm, y: y)
#let ruled = (_, y) => if y > 0 { (top: hairline) }

#let filled(..texts) = texts.pos().filter(each => each not in ("", none))
#let lines(..parts) = filled(..parts).join(linebreak())
#let small(words) = if words != "" { text(9.5pt, muted, words) }
#let alarm(words) = if words != "" { text(warning, weight: "bold", words) }
#let prose(words) = for paragraph in words.split(regex("\n\s*\n")) { par(paragraph) }

// Bold and framed as well as red, for those who print in black and white.
#let flag(words) = if words != "" {
  box(
    inset: (x: 2mm),
    outset: (y: 1.1mm),
    radius: 1pt,
    stroke: 0.7pt + warning,
    fill: warning.lighten(94%),
    alarm(words),
  )
}

#let rows(pairs, label: text.with(muted)) = table(
  columns: (42mm, 1fr),
  stroke: ruled,
  ..for (name, value) in pairs {
    (label(name), value).map(table.cell.with(breakable: value.len() > 600))
  },
)

// A short section stays on one page. A long one has to be allowed to break.
#let section(title, body, whole: 50mm) = layout(size => {
  let all = heading(title) + body
  block(breakable: measure(all, width: size.width).height > whole, all)
})

#let bullets(title, items) = if items != () { section(title, block(above: 3mm, list(..items))) }

#let fine-print(title, pairs) = section(title, whole: 150mm, {
  set text(9.5pt)
  set table(inset: padded(1.6mm))
  rows(pairs)
})

#let letter(body) = {
  set document(title: data.art + " " + data.zeichen + ": " + data.ziel, author: firma.name)
  set text(font: "Libertinus Serif", size: 10.5pt, lang: "de", overhang: false)
  set par(leading: 0.55em, spacing: 1.05em)
  set block(above: 6.5mm)
  set list(marker: text(accent)[–], spacing: 0.7em)
  set table(stroke: none, inset: padded(1.8mm))
  set page(
    paper: "a4",
    margin: (left: 25mm, right: 20mm, top: 18mm, bottom: 22mm),
    footer: context {
      set text(8.5pt, muted)
      grid(
        columns: (1fr, auto),
        column-gutter: 8mm,
        [#firma.name · #data.art #data.zeichen],
        counter(page).display((n, last) => [Seite #n von #last], both: true),
      )
    },
    // The marks at which a letter is folded for a window envelope.
    background: context if here().page() == 1 {
      for y in (105mm, 210mm) { place(top + left, dx: 5mm, dy: y, line(length: 4mm, stroke: hairline)) }
    },
  )
  show heading: it => block(
    width: 100%,
    below: 1.2mm,
    inset: (bottom: 1.6mm),
    stroke: (bottom: 0.6pt + accent),
    sticky: true,
    text(12.5pt, accent, weight: "semibold", it.body),
  )
  show table: set block(above: 1.2mm)
  // Amounts, times and the status that matters most are never torn apart; an endless word may be.
  show regex("\d[\d.,]* €|[\d:]{5} Uhr|nicht bestätigt|§ \d+[a-z]?"): box
  show regex("\S{30,}"): it => it.text.clusters().chunks(6).map(part => box(part.join())).join()
  body
}
