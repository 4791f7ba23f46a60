//! `sysm-calculus`.

fn flow_place_id_index(it: sysm_calculus::flow::PlaceId) {
    let _: usize = sysm_calculus::flow::PlaceId::index(it);
}

fn type_flow_place_id(it: &sysm_calculus::flow::PlaceId) {
    fn has<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + std::fmt::Debug + std::hash::Hash>(
        _: &T,
    ) {
    }
    has(it);
}

fn flow_places_len(it: &sysm_calculus::flow::Places) {
    let _: usize = sysm_calculus::flow::Places::len(it);
}

fn flow_places_is_empty(it: &sysm_calculus::flow::Places) {
    let _: bool = sysm_calculus::flow::Places::is_empty(it);
}

fn flow_places_iter(it: &sysm_calculus::flow::Places) {
    let _: &dyn Iterator<Item = sysm_calculus::flow::PlaceId> = &sysm_calculus::flow::Places::iter(it);
}

fn flow_places_parent(it: &sysm_calculus::flow::Places, place: sysm_calculus::flow::PlaceId) {
    let _: Option<sysm_calculus::flow::PlaceId> = sysm_calculus::flow::Places::parent(it, place);
}

fn flow_places_root(it: &sysm_calculus::flow::Places, place: sysm_calculus::flow::PlaceId) {
    let _: sysm_calculus::flow::PlaceId = sysm_calculus::flow::Places::root(it, place);
}

fn flow_places_cells(it: &sysm_calculus::flow::Places, place: sysm_calculus::flow::PlaceId) {
    let _: std::ops::Range<u32> = sysm_calculus::flow::Places::cells(it, place);
}

fn flow_places_at_cell(it: &sysm_calculus::flow::Places, cell: u32) {
    let _: sysm_calculus::flow::PlaceId = sysm_calculus::flow::Places::at_cell(it, cell);
}

fn flow_places_contains(
    it: &sysm_calculus::flow::Places,
    outer: sysm_calculus::flow::PlaceId,
    inner: sysm_calculus::flow::PlaceId,
) {
    let _: bool = sysm_calculus::flow::Places::contains(it, outer, inner);
}

fn flow_places_overlap(
    it: &sysm_calculus::flow::Places,
    one: sysm_calculus::flow::PlaceId,
    other: sysm_calculus::flow::PlaceId,
) {
    let _: bool = sysm_calculus::flow::Places::overlap(it, one, other);
}

fn flow_places_name(it: &sysm_calculus::flow::Places, place: sysm_calculus::flow::PlaceId) {
    let _: String = sysm_calculus::flow::Places::name(it, place);
}

fn type_flow_places(it: &sysm_calculus::flow::Places) {
    fn has<T: Clone + Default + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn flow_bid_keyword(it: sysm_calculus::flow::Bid) {
    let _: &'static str = sysm_calculus::flow::Bid::keyword(it);
}

fn type_flow_bid(it: &sysm_calculus::flow::Bid) {
    match it {
        sysm_calculus::flow::Bid::Copy => {}
        sysm_calculus::flow::Bid::Move => {}
        sysm_calculus::flow::Bid::Ref => {}
    }
    fn has<T: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug + std::hash::Hash>(_: &T) {}
    has(it);
}

fn flow_site_id_index(it: sysm_calculus::flow::SiteId) {
    let _: usize = sysm_calculus::flow::SiteId::index(it);
}

fn type_flow_site_id(it: &sysm_calculus::flow::SiteId) {
    fn has<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + std::fmt::Debug + std::hash::Hash>(
        _: &T,
    ) {
    }
    has(it);
}

fn flow_site_new(place: sysm_calculus::flow::PlaceId, span: sysm_calculus::Span, bid: sysm_calculus::flow::Bid) {
    let _: sysm_calculus::flow::Site = sysm_calculus::flow::Site::new(place, span, bid);
}

fn type_flow_site(it: &sysm_calculus::flow::Site) {
    let _: &sysm_calculus::flow::PlaceId = &it.place;
    let _: &sysm_calculus::Span = &it.span;
    let _: &sysm_calculus::flow::Bid = &it.bid;
    let _: &Option<sysm_calculus::Span> = &it.keyword;
    let _: &Option<std::borrow::Cow<'static, str>> = &it.pinned;
    let _: &bool = &it.is_alias;
    fn has<T: Clone + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_flow_op(it: &sysm_calculus::flow::Op) {
    let _: &sysm_calculus::flow::PlaceId = &it.place;
    let _: &sysm_calculus::Span = &it.span;
    fn has<T: Clone + Copy + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_flow_region(it: &sysm_calculus::flow::Region) {
    let _: &bool = &it.is_loop;
    let _: &sysm_calculus::Span = &it.head;
    fn has<T: Clone + Copy + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn flow_graph_name(it: &sysm_calculus::flow::Graph) {
    let _: &str = sysm_calculus::flow::Graph::name(it);
}

fn flow_graph_span(it: &sysm_calculus::flow::Graph) {
    let _: sysm_calculus::Span = sysm_calculus::flow::Graph::span(it);
}

fn flow_graph_places(it: &sysm_calculus::flow::Graph) {
    let _: &sysm_calculus::flow::Places = sysm_calculus::flow::Graph::places(it);
}

fn flow_graph_supplied(it: &sysm_calculus::flow::Graph) {
    let _: &[sysm_calculus::flow::PlaceId] = sysm_calculus::flow::Graph::supplied(it);
}

fn flow_graph_sites(it: &sysm_calculus::flow::Graph) {
    let _: &[sysm_calculus::flow::Site] = sysm_calculus::flow::Graph::sites(it);
}

fn flow_graph_site_ids(it: &sysm_calculus::flow::Graph) {
    let _: &dyn Iterator<Item = (sysm_calculus::flow::SiteId, &sysm_calculus::flow::Site)> =
        &sysm_calculus::flow::Graph::site_ids(it);
}

fn flow_graph_site(it: &sysm_calculus::flow::Graph, site: sysm_calculus::flow::SiteId) {
    let _: &sysm_calculus::flow::Site = sysm_calculus::flow::Graph::site(it, site);
}

fn flow_graph_set_moved(it: &mut sysm_calculus::flow::Graph, site: sysm_calculus::flow::SiteId, moved: bool) {
    let _: () = sysm_calculus::flow::Graph::set_moved(it, site, moved);
}

fn flow_graph_op_of(it: &sysm_calculus::flow::Graph, site: sysm_calculus::flow::SiteId) {
    let _: usize = sysm_calculus::flow::Graph::op_of(it, site);
}

fn flow_graph_ops(it: &sysm_calculus::flow::Graph) {
    let _: &[sysm_calculus::flow::Op] = sysm_calculus::flow::Graph::ops(it);
}

fn flow_graph_block_count(it: &sysm_calculus::flow::Graph) {
    let _: usize = sysm_calculus::flow::Graph::block_count(it);
}

fn flow_graph_block_ops(it: &sysm_calculus::flow::Graph, block: usize) {
    let _: std::ops::Range<usize> = sysm_calculus::flow::Graph::block_ops(it, block);
}

fn flow_graph_block_of(it: &sysm_calculus::flow::Graph, op: usize) {
    let _: usize = sysm_calculus::flow::Graph::block_of(it, op);
}

fn flow_graph_is_reachable(it: &sysm_calculus::flow::Graph, block: usize) {
    let _: bool = sysm_calculus::flow::Graph::is_reachable(it, block);
}

fn flow_graph_successors(it: &sysm_calculus::flow::Graph, block: usize) {
    let _: &dyn Iterator<Item = usize> = &sysm_calculus::flow::Graph::successors(it, block);
}

fn flow_graph_predecessors(it: &sysm_calculus::flow::Graph, block: usize) {
    let _: &dyn Iterator<Item = usize> = &sysm_calculus::flow::Graph::predecessors(it, block);
}

fn flow_graph_regions_around(it: &sysm_calculus::flow::Graph, op: usize) {
    let _: &dyn Iterator<Item = (u32, &sysm_calculus::flow::Region)> =
        &sysm_calculus::flow::Graph::regions_around(it, op);
}

fn flow_graph_statements(it: &sysm_calculus::flow::Graph) {
    let _: &dyn Iterator<Item = (sysm_calculus::Span, std::ops::Range<usize>)> =
        &sysm_calculus::flow::Graph::statements(it);
}

fn type_flow_graph(it: &sysm_calculus::flow::Graph) {
    fn has<T: Clone + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

const _: &[sysm_calculus::Code] = sysm_calculus::Code::ALL;

fn code_name(it: sysm_calculus::Code) {
    let _: &'static str = sysm_calculus::Code::name(it);
}

fn code_summary(it: sysm_calculus::Code) {
    let _: &'static str = sysm_calculus::Code::summary(it);
}

fn code_severity(it: sysm_calculus::Code) {
    let _: sysm_calculus::Severity = sysm_calculus::Code::severity(it);
}

fn code_prevents_analysis(it: sysm_calculus::Code) {
    let _: bool = sysm_calculus::Code::prevents_analysis(it);
}

fn type_code(it: &sysm_calculus::Code) {
    match it {
        sysm_calculus::Code::Syntax => {}
        sysm_calculus::Code::Static => {}
        sysm_calculus::Code::UseAfterMove => {}
        sysm_calculus::Code::Unsupplied => {}
        sysm_calculus::Code::ClosureMarket => {}
        sysm_calculus::Code::StaleAlias => {}
        sysm_calculus::Code::AliasMisuse => {}
        sysm_calculus::Code::Fault => {}
        sysm_calculus::Code::LastCopy => {}
        sysm_calculus::Code::NeedlessTemporary => {}
        sysm_calculus::Code::NeedlessCopy => {}
        sysm_calculus::Code::Unproved => {}
        _ => {}
    }
    fn has<
        T: Clone
            + Copy
            + Eq
            + Ord
            + PartialEq
            + PartialOrd
            + Send
            + Sync
            + serde::Serialize
            + serde::de::DeserializeOwned
            + std::fmt::Debug
            + std::hash::Hash,
    >(
        _: &T,
    ) {
    }
    has(it);
}

fn diagnostic_new(code: sysm_calculus::Code, span: sysm_calculus::Span, message: impl Into<String>) {
    let _: sysm_calculus::Diagnostic = sysm_calculus::Diagnostic::new(code, span, message);
}

fn diagnostic_with_label(it: sysm_calculus::Diagnostic, label: impl Into<std::borrow::Cow<'static, str>>) {
    let _: sysm_calculus::Diagnostic = sysm_calculus::Diagnostic::with_label(it, label);
}

fn diagnostic_with_related(it: sysm_calculus::Diagnostic, span: sysm_calculus::Span, message: impl Into<String>) {
    let _: sysm_calculus::Diagnostic = sysm_calculus::Diagnostic::with_related(it, span, message);
}

fn diagnostic_with_help(it: sysm_calculus::Diagnostic, help: impl Into<String>) {
    let _: sysm_calculus::Diagnostic = sysm_calculus::Diagnostic::with_help(it, help);
}

fn diagnostic_with_fix(it: sysm_calculus::Diagnostic, edits: impl IntoIterator<Item = sysm_calculus::Edit>) {
    let _: sysm_calculus::Diagnostic = sysm_calculus::Diagnostic::with_fix(it, edits);
}

fn type_diagnostic(it: &sysm_calculus::Diagnostic) {
    let _: &sysm_calculus::Code = &it.code;
    let _: &String = &it.message;
    let _: &sysm_calculus::Span = &it.span;
    let _: &std::borrow::Cow<'static, str> = &it.label;
    let _: &Vec<sysm_calculus::Label> = &it.related;
    let _: &Option<String> = &it.help;
    let _: &Vec<sysm_calculus::Edit> = &it.fix;
    fn has<
        T: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug,
    >(
        _: &T,
    ) {
    }
    has(it);
}

fn type_label(it: &sysm_calculus::Label) {
    let _: &sysm_calculus::Span = &it.span;
    let _: &String = &it.message;
    fn has<
        T: Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug,
    >(
        _: &T,
    ) {
    }
    has(it);
}

fn severity_name(it: sysm_calculus::Severity) {
    let _: &'static str = sysm_calculus::Severity::name(it);
}

fn type_severity(it: &sysm_calculus::Severity) {
    match it {
        sysm_calculus::Severity::Error => {}
        sysm_calculus::Severity::Warning => {}
        sysm_calculus::Severity::Hint => {}
        _ => {}
    }
    fn has<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_lowered(it: &sysm_calculus::Lowered) {
    let _: &Vec<sysm_calculus::flow::Graph> = &it.graphs;
    let _: &Vec<sysm_calculus::Diagnostic> = &it.errors;
    fn has<T: Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn pragmas_new(source: &sysm_calculus::Source, comments: impl IntoIterator<Item = sysm_calculus::Span>) {
    let _: sysm_calculus::Pragmas = sysm_calculus::Pragmas::new(source, comments);
}

fn pragmas_extend(
    it: &mut sysm_calculus::Pragmas,
    kept: impl IntoIterator<Item = sysm_calculus::Span>,
    allowed: impl IntoIterator<Item = sysm_calculus::Span>,
) {
    let _: () = sysm_calculus::Pragmas::extend(it, kept, allowed);
}

fn pragmas_keeps(it: &sysm_calculus::Pragmas, offset: u32) {
    let _: bool = sysm_calculus::Pragmas::keeps(it, offset);
}

fn pragmas_allows(it: &sysm_calculus::Pragmas, offset: u32) {
    let _: bool = sysm_calculus::Pragmas::allows(it, offset);
}

fn type_pragmas(it: &sysm_calculus::Pragmas) {
    fn has<T: Clone + Default + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

const _: u64 = sysm_calculus::MAX_FILE_BYTES;

const _: usize = sysm_calculus::MAX_NESTING;

fn program_formatted(it: &sysm_calculus::Program) {
    let _: Option<String> = sysm_calculus::Program::formatted(it);
}

fn program_lower(it: &sysm_calculus::Program) {
    let _: sysm_calculus::Lowered = sysm_calculus::Program::lower(it);
}

fn program_map_graphs<T: Send>(it: &sysm_calculus::Program, each: impl Fn(sysm_calculus::flow::Graph) -> T + Sync) {
    let _: (Vec<T>, Vec<sysm_calculus::Diagnostic>) = sysm_calculus::Program::map_graphs(it, each);
}

fn program_lower_for_aliases(it: &sysm_calculus::Program) {
    let _: sysm_calculus::Lowered = sysm_calculus::Program::lower_for_aliases(it);
}

fn program_rebid(site: &sysm_calculus::flow::Site, bid: sysm_calculus::flow::Bid) {
    let _: sysm_calculus::Edit = sysm_calculus::Program::rebid(site, bid);
}

fn program_parse(text: impl Into<String>) {
    let _: Result<sysm_calculus::Program, sysm_calculus::Refusal> = sysm_calculus::Program::parse(text);
}

fn program_source(it: &sysm_calculus::Program) {
    let _: &sysm_calculus::Source = sysm_calculus::Program::source(it);
}

fn program_pragmas(it: &sysm_calculus::Program) {
    let _: &sysm_calculus::Pragmas = sysm_calculus::Program::pragmas(it);
}

fn program_parse_errors(it: &sysm_calculus::Program) {
    let _: &[sysm_calculus::Diagnostic] = sysm_calculus::Program::parse_errors(it);
}

fn program_supplied(it: &sysm_calculus::Program) {
    let _: Vec<&str> = sysm_calculus::Program::supplied(it);
}

fn type_program(it: &sysm_calculus::Program) {
    fn has<T: Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_refusal(it: &sysm_calculus::Refusal) {
    match it {
        sysm_calculus::Refusal::TooLarge => {}
        sysm_calculus::Refusal::TooDeep { line } => {
            let _: &u32 = line;
        }
        _ => {}
    }
    fn has<T: Clone + Eq + PartialEq + Send + Sync + std::error::Error + std::fmt::Debug + std::fmt::Display>(_: &T) {}
    has(it);
}

fn edit_new(span: sysm_calculus::Span, text: impl Into<std::borrow::Cow<'static, str>>) {
    let _: sysm_calculus::Edit = sysm_calculus::Edit::new(span, text);
}

fn type_edit(it: &sysm_calculus::Edit) {
    let sysm_calculus::Edit { span: _, text: _ } = it;
    let _: &sysm_calculus::Span = &it.span;
    let _: &std::borrow::Cow<'static, str> = &it.text;
    fn has<
        T: Clone
            + Eq
            + Ord
            + PartialEq
            + PartialOrd
            + Send
            + Sync
            + serde::Serialize
            + serde::de::DeserializeOwned
            + std::fmt::Debug
            + std::hash::Hash,
    >(
        _: &T,
    ) {
    }
    has(it);
}

fn type_position(it: &sysm_calculus::Position) {
    let sysm_calculus::Position { line: _, column: _ } = it;
    let _: &u32 = &it.line;
    let _: &u32 = &it.column;
    fn has<T: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn source_new(text: impl Into<String>) {
    let _: sysm_calculus::Source = sysm_calculus::Source::new(text);
}

fn source_text(it: &sysm_calculus::Source) {
    let _: &str = sysm_calculus::Source::text(it);
}

fn source_slice(it: &sysm_calculus::Source, span: sysm_calculus::Span) {
    let _: &str = sysm_calculus::Source::slice(it, span);
}

fn source_edited<'e>(it: &sysm_calculus::Source, edits: impl IntoIterator<Item = &'e sysm_calculus::Edit>) {
    let _: String = sysm_calculus::Source::edited(it, edits);
}

fn source_line_ending(it: &sysm_calculus::Source) {
    let _: &str = sysm_calculus::Source::line_ending(it);
}

fn source_line_count(it: &sysm_calculus::Source) {
    let _: u32 = sysm_calculus::Source::line_count(it);
}

fn source_line(it: &sysm_calculus::Source, offset: u32) {
    let _: u32 = sysm_calculus::Source::line(it, offset);
}

fn source_line_span(it: &sysm_calculus::Source, line: u32) {
    let _: sysm_calculus::Span = sysm_calculus::Source::line_span(it, line);
}

fn source_position(it: &sysm_calculus::Source, offset: u32) {
    let _: sysm_calculus::Position = sysm_calculus::Source::position(it, offset);
}

fn type_source(it: &sysm_calculus::Source) {
    fn has<T: Clone + Default + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn span_new(start: u32, end: u32) {
    let _: sysm_calculus::Span = sysm_calculus::Span::new(start, end);
}

fn span_at(offset: u32) {
    let _: sysm_calculus::Span = sysm_calculus::Span::at(offset);
}

fn span_to(it: sysm_calculus::Span, last: sysm_calculus::Span) {
    let _: sysm_calculus::Span = sysm_calculus::Span::to(it, last);
}

fn span_range(it: sysm_calculus::Span) {
    let _: std::ops::Range<usize> = sysm_calculus::Span::range(it);
}

fn span_covers(it: sysm_calculus::Span, inner: sysm_calculus::Span) {
    let _: bool = sysm_calculus::Span::covers(it, inner);
}

fn type_span(it: &sysm_calculus::Span) {
    let sysm_calculus::Span { start: _, end: _ } = it;
    let _: &u32 = &it.start;
    let _: &u32 = &it.end;
    fn has<
        T: Clone
            + Copy
            + Default
            + Eq
            + Ord
            + PartialEq
            + PartialOrd
            + Send
            + Sync
            + serde::Serialize
            + serde::de::DeserializeOwned
            + std::fmt::Debug
            + std::hash::Hash,
    >(
        _: &T,
    ) {
    }
    has(it);
}

fn call_apply_edits<'e>(original: &[u8], edits: impl IntoIterator<Item = &'e sysm_calculus::Edit>) {
    let _: Vec<u8> = sysm_calculus::apply_edits(original, edits);
}
