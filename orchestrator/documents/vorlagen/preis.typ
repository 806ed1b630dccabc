// The figures. They are set here, and never worked out.
#import "stil.typ": *

#let beyond = small(
  "* Für mehr als " + str(data.hoechstens) + " Personen haben wir bei keinem Leistungsträger angefragt; "
    + "dieser Preis gilt nur, wenn noch Platz ist.",
)

#let rising = if data.steigt {
  block(above: 1.5mm, small[Der Preis kann mit der Gruppe steigen, etwa wenn ein weiterer Bus oder eine weitere Führung nötig wird.])
}

#let price() = section(brief.preistitel, {
  let total = brief.preise.len() - 1
  if brief.preise != () {
    table(
      columns: (1fr, auto),
      align: (left + horizon, right + horizon),
      stroke: (_, y) => if y > 0 and y in (total, data.einzelpreise) { (top: hairline) },
      ..for (n, (name, value)) in brief.preise.enumerate() {
        let (amount, ..sum) = value.split(" (")
        let how = small(sum.map(s => " (" + s).join(default: ""))
        // Beside an automatic column, a sentence would leave no room for its label.
        if amount.len() > 45 { amount = box(width: 80mm, amount) }
        if n < total { ([#name#how], amount) } else { (strong(name) + how, strong(amount)) }
      },
    )
  }
  if brief.preishinweis != "" { block(above: 3mm, alarm(brief.preishinweis)) }
})

#let bands() = if data.staffeln != () {
  section(brief.preistitel + " nach Gruppengröße", {
    for part in data.staffeln.chunks(if data.staffeln.len() > 6 { 5 } else { 6 }) {
      table(
        columns: (auto,) + (1fr,) * part.len(),
        align: (x, _) => if x > 0 { right } else { left },
        stroke: ruled,
        text(muted)[Zahlende Personen], ..part.map(((size, _, over)) => size + if over { "*" }),
        text(muted)[Pro Person], ..part.map(each => each.at(1)),
      )
    }
    if data.staffeln.any(array.last) { block(above: 1.5mm, beyond) }
    rising
  })
}

#let payments() = if data.zahlungen != () {
  section(if brief.preishinweis == "" { "Zahlung" } else { "Zahlung, auf den Teilpreis gerechnet" }, table(
    columns: (48mm, 1fr, auto),
    align: (left, left, right),
    stroke: ruled,
    ..data.zahlungen.flatten(),
  ))
}

#let costs() = price() + bands() + payments() + bullets([Vor Ort zu zahlen], brief.vor_ort)

#let variants() = section([Ihre Varianten im Vergleich], whole: 120mm, {
  let cell(each) = lines(
    if each.text != "" { text(weight: if each.stark { "bold" } else { "regular" }, each.text) },
    ..filled(each.details, each.beschreibung).map(text.with(8.5pt, muted)),
    if each.status != "" { text(8.5pt, each.status) },
    if each.warnung.len() > 20 { alarm(each.warnung) } else if each.warnung != "" {
      box(inset: (top: 1.2mm), flag(each.warnung))
    },
  )
  set text(9.5pt)
  set par(leading: 0.45em)
  set table.cell(breakable: false)
  table(
    columns: (34mm,) + (1fr,) * data.varianten.len(),
    inset: (x, _) => (left: if x > 0 { 2mm } else { 0mm }, right: 1.5mm, y: 1.8mm),
    stroke: ruled,
    fill: (x, _) => if calc.odd(x) { tint },
    table.header(none, ..data.varianten.map(each => text(11pt, accent, weight: "semibold", each.name))),
    ..for (name, cells) in data.vergleich { (text(muted, name), ..cells.map(cell)) },
  )
  if data.vergleich.any(((_, cells)) => cells.any(each => "*: " in each.details)) { block(above: 2mm, beyond) }
  rising
})
