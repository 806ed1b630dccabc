// The trip: at a glance, day by day, and what belongs to it.
#import "stil.typ": *

#let variant = if data.varianten != () { " (Variante A)" } else { "" }

#let glance() = {
  let facts = grid(
    columns: (auto, 1fr),
    column-gutter: 5mm,
    row-gutter: 2.3mm,
    ..for (name, value) in brief.reise.slice(1) { (text(muted, name), value) },
  )
  let price = if brief.preise != () {
    let (name, value) = brief.preise.first()
    let partial = if brief.preishinweis != "" { alarm("Teilpreis") }
    let amount = text(20pt, accent, weight: "semibold", value.split(" (").first())
    set par(leading: 0.5em)
    lines(partial, amount, small(name.replace(", bei", "\nbei") + variant))
  }
  block(
    above: 5mm,
    breakable: false,
    fill: tint,
    radius: 2pt,
    inset: 4.5mm,
    grid(columns: (1fr, 48mm), column-gutter: 4mm, align: (left + horizon, right + horizon), facts, price),
  )
  for each in filled(..data.vorbehalte, if data.varianten == () { brief.preishinweis }) { block(above: 3.5mm, alarm(each)) }
}

#let days() = {
  heading("Ihr Reiseverlauf" + variant)
  table(
    columns: (30mm, 1fr),
    inset: 0mm,
    column-gutter: 4mm,
    ..for (d, day) in data.tage.enumerate() {
      if d > 0 { (table.hline(stroke: hairline),) }
      let label = lines(text(accent, weight: "semibold", day.titel), small(day.datum))
      let items = for each in day.punkte {
        let title = filled(text(weight: "semibold", each.titel), small(each.details), flag(each.vorbehalt))
        block(above: 3mm, below: 0mm, breakable: false, {
          set par(leading: 0.7em) if each.vorbehalt != ""
          lines(title.join([ #h(1mm)]), each.beschreibung)
        })
      }
      let cell = table.cell.with(inset: (y: 2.4mm), breakable: json.encode(day).len() > 1500)
      (cell(label), cell(items))
    },
  )
}

#let services(items, prices: ()) = if items != () {
  set table.cell(breakable: false)
  table(
    columns: (1fr, 56mm),
    align: (left, right),
    inset: padded(2mm),
    stroke: ruled,
    ..for (n, each) in items.enumerate() {
      let status = if each.bestaetigt { text(9pt, each.status) } else { flag(each.status) }
      (lines(text(weight: "semibold", each.titel), small(each.details), prices.at(n, default: none)), status)
    },
  )
}

#let scope() = {
  let (enthalten, ohne_preis, nicht_enthalten, optionen) = data.umfang
  if enthalten != () { section("Im Preis enthalten" + variant, services(enthalten), whole: 80mm) }
  if ohne_preis != () {
    let title = if enthalten == () { "Leistungen, noch ohne Preis" } else { "Im Preis noch nicht enthalten" }
    section(title + variant, services(ohne_preis))
  }
  bullets("Nicht enthalten" + variant, nicht_enthalten)
  if optionen != () {
    section("Auf Wunsch zubuchbar" + variant, services(optionen.map(array.first), prices: optionen.map(array.last)))
  }
}
