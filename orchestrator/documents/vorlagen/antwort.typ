// The reply form, on a sheet of its own.
#import "stil.typ": *

#let blank(width) = box(width: width, height: 0.7em, stroke: (bottom: 0.5pt + muted), outset: (bottom: 1mm))
#let ticks(items, beside: none) = table(
  columns: (4mm, 1fr, auto),
  inset: padded(2.4mm),
  stroke: ruled,
  ..for (name, details, open) in items {
    let words = lines(text(weight: "semibold", name), small(details), if open != "" { text(9.5pt, alarm(open)) })
    (square(size: 3.6mm, stroke: 0.7pt), words, align(bottom, beside)).map(table.cell.with(breakable: false))
  },
)
#let signed(..labels) = block(above: 14mm, grid(
  columns: (1fr,) * labels.pos().len(),
  column-gutter: 8mm,
  stroke: (top: 0.5pt + muted),
  inset: (top: 1.5mm),
  ..labels.pos().map(small),
))

#let reply(form) = {
  pagebreak(weak: true)
  text(20pt, accent, weight: "semibold")[Ihre Antwort]
  block(above: 3.5mm, text(muted)[#data.art #data.zeichen · #data.ziel])
  grid(
    columns: (1fr, 1fr),
    column-gutter: 8mm,
    lines(small("An"), firma.name, firma.anschrift, firma.email),
    if data.empfaenger != () { lines(small("Von"), ..data.empfaenger) },
  )
  let until = if data.gueltig != "" [ bis zum *#data.gueltig*]
  block[Bitte senden Sie uns dieses Blatt#until unterschrieben zurück.]
  heading(if data.varianten == () [Ihre Zusage] else [Wir wählen])
  ticks(form.wahl)
  if form.optionen != () {
    heading[Wir buchen dazu]
    ticks(form.optionen, beside: [für #blank(14mm) Personen])
  }
  if form.zahlen != () {
    section([Unsere Gruppe], table(
      columns: (52mm, 45mm, 1fr),
      inset: padded(2.8mm),
      ..for (name, planned) in form.zahlen {
        (name, blank(100%), if planned != "" { small("im Angebot: " + planned) })
      },
    ))
  }
  block(breakable: false, {
    signed("Anmerkungen")
    if form.erfragt != () { signed(..form.erfragt) }
    if data.art == "Angebot" { signed("Verantwortlich auf der Reise", "Mobilnummer") }
    block(above: 8mm, form.erklaerung)
    signed("Ort, Datum", "Unterschrift")
  })
}
